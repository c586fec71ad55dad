#include "geo/learn/checks/scene_watch.hpp"

#include <cmath>

#include "geo/catalogue/band_names.hpp"
#include "geo/core/findings.hpp"
#include "geo/features/composite/calendar.hpp"
#include "geo/learn/checks/range_check.hpp"

namespace geo {
namespace {

constexpr double pixels_to_watch = 4000;
constexpr double least_fill_share = 0.05;
constexpr std::size_t fewest_fill_pixels = 20;

}  // namespace

SceneWatch::SceneWatch(const RasterSource& scene, const Window& region, SceneThumbnail* thumbnail)
    : scene_(scene),
      thumbnail_(thumbnail),
      step_(std::clamp(static_cast<int>(std::sqrt(static_cast<double>(region.pixels()) / pixels_to_watch)), 1,
                       std::min(region.width, region.height))) {}

Tile SceneWatch::read(const Window& window) const {
  Tile tile = scene_.read(window);
  if (thumbnail_) thumbnail_->add(tile);
  std::vector<std::pair<int, int>> places;
  std::vector<std::uint32_t> pixels;
  for (int row = round_up(window.row, step_); row < window.end_row(); row += step_) {
    for (int col = round_up(window.col, step_); col < window.end_col(); col += step_) {
      if (!tile.valid[window.offset(col, row)]) continue;
      places.emplace_back(row, col);
      pixels.push_back(window.offset(col, row));
    }
  }
  const std::vector<Plane> picked = pick(tile, pixels);
  const std::scoped_lock lock(mutex_);
  for (std::size_t i = 0; i < places.size(); ++i) {
    std::vector<float>& values = seen_[places[i]];
    values.resize(picked.size());
    for (std::size_t band = 0; band < picked.size(); ++band) values[band] = static_cast<float>(picked[band].at(i));
  }
  return tile;
}

Matrix SceneWatch::pixels() const {
  Matrix all(seen_.size(), static_cast<int>(info().bands.size()));
  for (std::size_t row = 0; const auto& [place, values] : seen_) std::ranges::copy(values, all.row(row++));
  return all;
}

void SceneWatch::exchange(Findings& findings) const {
  scene_.exchange(findings);
  findings.exchange(seen_);
  if (thumbnail_) thumbnail_->exchange(findings);
}

void SceneWatch::report(Warnings& warnings) const {
  scene_.report(warnings);
  warn_of_fill(pixels(), info().bands.size(), info().name, warnings);
}

void SceneWatch::compare(const Model& model, bool may_refuse, Warnings& warnings) const {
  const Matrix seen = pixels();
  if (may_refuse && is_out_of_range(seen, info(), model)) refuse_range(seen, info(), model);
  warn_if_unlike(seen, info(), model, warnings);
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
      warnings.add("{0:.0f}% of {1} is {2} in every band; if that is a fill, give {3}", 100 * share, whole, value,
                   option("nodata", value));
  }
}

}  // namespace geo
