#include "geo/learn/band_match.hpp"

#include <algorithm>
#include <set>

#include "geo/core/text.hpp"
#include "geo/scene/band_names.hpp"

namespace geo {
namespace {

constexpr double pixels_to_watch = 4000;

/// A band is far off if more than this share of the scene lies beyond its samples' 1st to 99th percentile.
constexpr double most_outside = 0.25;

std::optional<std::vector<int>> match_by_name(const Model& model, const OfferedBands& offered) {
  std::vector<std::string> names;
  for (const int position : offered.usable) names.push_back(offered.names[position]);
  std::vector<int> positions;
  for (const ModelBand& band : model.bands) {
    const auto found = find_band(names, band.name);
    if (!found) return std::nullopt;
    positions.push_back(offered.usable[*found]);
  }
  if (std::set(positions.begin(), positions.end()).size() != positions.size()) return std::nullopt;
  return positions;
}

}  // namespace

std::vector<int> match_bands(const Model& model, const std::string& model_name, const OfferedBands& offered,
                             Warnings& warnings) {
  if (auto positions = match_by_name(model, offered)) return *positions;

  std::vector<int> positions = offered.usable;
  if (!offered.chosen_by_user && std::ssize(offered.names) == model.scene_bands) {
    positions.clear();
    for (const ModelBand& band : model.bands) positions.push_back(band.position);
  }
  if (positions.size() != model.bands.size()) {
    throw InputError("{} has {} but {} was trained on {}; choose them with --bands", offered.scene,
                     counted(positions.size(), "band"), model_name, model.bands.size());
  }
  std::vector<std::string> disagreeing;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const std::string& given = offered.names[positions[i]];
    const std::string& trained = model.bands[i].name;
    if (!given.empty() && !trained.empty() && !find_band({given}, trained))
      disagreeing.push_back(fmt::format("{} for {}", given, trained));
  }
  if (!disagreeing.empty()) {
    warnings.add("the band names of {} and {} disagree, so bands are matched by position: {:.400}", offered.scene,
                 model_name, join(disagreeing));
  }
  return positions;
}

RangeWatch::RangeWatch(const RasterSource& scene, const Window& region, const Model& model)
    : scene_(scene),
      model_(model),
      step_(std::clamp(static_cast<int>(std::sqrt(static_cast<double>(region.pixels()) / pixels_to_watch)), 1,
                       std::min(region.width, region.height))),
      seen_(model.bands.size()) {}

Tile RangeWatch::read(const Window& window) const {
  Tile tile = scene_.read(window);
  const std::scoped_lock lock(mutex_);
  for (int row = round_up(window.row, step_); row < window.end_row(); row += step_) {
    for (int col = round_up(window.col, step_); col < window.end_col(); col += step_) {
      const std::size_t pixel = window.offset(col, row);
      for (std::size_t band = 0; tile.valid[pixel] && band < seen_.size(); ++band) {
        seen_[band].push_back(tile.bands[band].at(pixel) * info().bands[band].scale + info().bands[band].offset);
      }
    }
  }
  return tile;
}

void RangeWatch::report(Warnings& warnings) const {
  std::vector<std::string> far;
  for (std::size_t index = 0; index < seen_.size() && !seen_[index].empty(); ++index) {
    const ModelBand& band = model_.bands[index];
    const auto [low, high] = std::minmax({band.low * band.scale + band.offset, band.high * band.scale + band.offset});
    std::vector<double>& values = seen_[index];
    std::ranges::sort(values);
    const double slack = (high - low) / 100 + std::abs(high) * 1e-6;
    const auto inside = std::ranges::upper_bound(values, high + slack) - std::ranges::lower_bound(values, low - slack);
    // A few samples span less of their own scene.
    const double allowed = std::min(0.9, most_outside + 4.0 / static_cast<double>(model_.sample_count()));
    if (1 - static_cast<double>(inside) / static_cast<double>(values.size()) <= allowed) continue;
    const std::size_t tail = values.size() / 100;
    far.push_back(fmt::format("{} spans {:.6g} to {:.6g}, its samples {:.6g} to {:.6g}",
                              band_label(band.name, band.position), values[tail], values[values.size() - 1 - tail], low,
                              high));
  }
  if (far.empty()) return;
  warnings.add("{} lies far from the training data, so the map may be wrong; check its units and offset: {:.900}",
               info().name, join(far, "; "));
}

}  // namespace geo
