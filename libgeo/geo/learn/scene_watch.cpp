#include "geo/learn/scene_watch.hpp"

#include <cmath>

#include "geo/scene/band_names.hpp"
#include "geo/scene/calendar.hpp"

namespace geo {
namespace {

constexpr double pixels_to_watch = 4000;
/// A band is far off if more than this share of the scene lies beyond its samples' 1st to 99th percentile.
constexpr double most_outside = 0.25;
/// The spectra are far off if the bands' medians lie so many standard deviations from their samples' means, as a root
/// mean square. It is up to 0.5 for the training scene itself, and 1.1 for the same ground in another season.
constexpr double largest_shift = 0.85;
constexpr double least_fill_share = 0.05;
constexpr std::size_t fewest_fill_pixels = 20;

/// In order, and in the units of the band that the model was trained on.
std::vector<double> sorted_column(const Matrix& pixels, int column, const Band& given, const ModelBand& trained) {
  std::vector<double> values;
  for (std::size_t row = 0; row < pixels.rows; ++row)
    values.push_back((pixels.row(row)[column] * given.scale + given.offset - trained.offset) / trained.scale);
  std::ranges::sort(values);
  return values;
}

}  // namespace

SceneWatch::SceneWatch(const RasterSource& scene, const Window& region, SceneThumbnail* thumbnail)
    : scene_(scene),
      thumbnail_(thumbnail),
      step_(std::clamp(static_cast<int>(std::sqrt(static_cast<double>(region.pixels()) / pixels_to_watch)), 1,
                       std::min(region.width, region.height))) {}

Tile SceneWatch::read(const Window& window) const {
  Tile tile = scene_.read(window);
  if (thumbnail_) thumbnail_->add(tile);
  const std::scoped_lock lock(mutex_);
  for (int row = round_up(window.row, step_); row < window.end_row(); row += step_) {
    for (int col = round_up(window.col, step_); col < window.end_col(); col += step_) {
      const std::size_t pixel = window.offset(col, row);
      if (!tile.valid[pixel] || seen_.contains({row, col})) continue;
      std::vector<float>& values = seen_[{row, col}];
      values.reserve(tile.bands.size());
      for (const Plane& band : tile.bands) values.push_back(static_cast<float>(band.at(pixel)));
    }
  }
  return tile;
}

Matrix SceneWatch::pixels() const {
  Matrix all(seen_.size(), static_cast<int>(info().bands.size()));
  for (std::size_t row = 0; const auto& [place, values] : seen_) std::ranges::copy(values, all.row(row++));
  return all;
}

void SceneWatch::report(Warnings& warnings) const {
  scene_.report(warnings);
  warn_of_fill(pixels(), info().bands.size(), info().name, warnings);
  warn_of_negatives(pixels(), info(), warnings);
}

void SceneWatch::compare(const Model& model, Warnings& warnings) const {
  const Matrix seen = pixels();
  const auto samples = static_cast<double>(model.sample_count());
  const bool knows_spread = model.recipe.choice<ScaleKind>("scale") != ScaleKind::none;
  std::vector<std::string> far;
  std::vector<std::string> shifted;
  double squares = 0;
  for (int index = 0; index < seen.columns && seen.rows > 0; ++index) {
    const ModelBand& band = model.bands[index];
    const std::string name = band_label(band.name, band.position);
    const auto physical = [&](double stored) { return stored * band.scale + band.offset; };
    const std::vector<double> values = sorted_column(seen, index, info().bands[index], band);

    const auto rule = std::ranges::find(model.scaling.rules, index, &math::FeatureRule::band);
    if (const double median = values[values.size() / 2]; knows_spread && rule != model.scaling.rules.end()) {
      const double shift = (median - rule->centre) * rule->factor;
      squares += shift * shift;
      if (std::abs(shift) > largest_shift)
        shifted.push_back(
            fmt::format("{} is about {:.4g}, its samples {:.4g}", name, physical(median), physical(rule->centre)));
    }

    const double slack = (band.high - band.low) / 100 + std::abs(band.high) * 1e-6;
    const auto inside =
        std::ranges::upper_bound(values, band.high + slack) - std::ranges::lower_bound(values, band.low - slack);
    // A few samples span less of their own scene.
    const double allowed = std::min(0.9, most_outside + 4 / samples);
    if (1 - static_cast<double>(inside) / static_cast<double>(values.size()) <= allowed) continue;
    const std::size_t tail = values.size() / 100;
    far.push_back(fmt::format("{} spans {:.6g} to {:.6g}, its samples {:.6g} to {:.6g}", name, physical(values[tail]),
                              physical(values[values.size() - 1 - tail]), physical(band.low), physical(band.high)));
  }
  // Wrong units would show in every period.
  if (!far.empty() && 2 * std::ssize(far) < seen.columns && !split_period(model.bands[0].name).period.empty()) {
    warnings.add(
        "{} is unlike the training data in some periods, so the map may be wrong; was there snow, unmasked cloud or "
        "other weather? {:.900}",
        info().name, join(far, "; "));
  } else if (!far.empty()) {
    warnings.add(
        "{} lies far from the training data, so the map may be wrong; check its units and offset, which --band-scale "
        "and --band-offset set: {:.900}",
        info().name, join(far, "; "));
  } else if (std::sqrt(squares / seen.columns) > largest_shift + 1 / std::sqrt(samples)) {
    warnings.add(
        "{} lies far from the training data, so the map may be wrong; is it of another season or landscape? {:.900}",
        info().name, join(shifted, "; "));
  }
}

void warn_of_fill(const Matrix& pixels, std::size_t bands, const std::string& whole, Warnings& warnings) {
  std::map<float, std::size_t> counts;
  float least = HUGE_VALF;
  float greatest = -HUGE_VALF;
  const std::size_t step = 1 + pixels.rows / (4 * static_cast<std::size_t>(pixels_to_watch));
  std::size_t rows = 0;
  for (std::size_t row = 0; row < pixels.rows; row += step, ++rows) {
    const std::span values(pixels.row(row), bands);
    if (std::ranges::all_of(values, [&](float value) { return value == values[0]; })) ++counts[values[0]];
    least = std::min(least, values[0]);
    greatest = std::max(greatest, values[0]);
  }
  for (const auto& [value, count] : counts) {
    const double share = static_cast<double>(count) / static_cast<double>(rows);
    // One or two bands agree by chance, and in a grey picture all do. Then only a value at the end of the range stands
    // out.
    const bool stands_out = value == least || value == greatest || (bands > 2 && counts.size() < fewest_fill_pixels);
    if (share >= least_fill_share && count >= fewest_fill_pixels && stands_out)
      warnings.add("{0:.0f}% of {1} is {2} in every band; if that is a fill, give --nodata {2}", 100 * share, whole,
                   value);
  }
}

void warn_of_negatives(const Matrix& pixels, const RasterInfo& scene, Warnings& warnings) {
  constexpr double clearly_negative = -0.03;  // a little below 0 is common over dark water
  constexpr double most_negative = 0.25;
  const std::size_t step = 1 + pixels.rows / static_cast<std::size_t>(pixels_to_watch);
  for (int column = 0; column < std::ssize(scene.bands); ++column) {
    const Band& band = scene.bands[column];
    if (band.common_name != "red" || band.offset >= 0) continue;
    double rows = 0;
    double negative = 0;
    for (std::size_t row = 0; row < pixels.rows; row += step, ++rows)
      negative += pixels.row(row)[column] * band.scale + band.offset < clearly_negative ? 1 : 0;
    if (negative <= most_negative * rows) continue;
    warnings.add(
        "{:.0f}% of the red reflectance of {} is negative with its offset of {:.4g}; if the provider has applied that "
        "already, give --band-offset 0",
        100 * negative / rows, scene.name, band.offset);
  }
}

}  // namespace geo
