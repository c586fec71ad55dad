#include "geo/pipeline/thumbnail.hpp"

#include "geo/core/findings.hpp"

#include <cmath>

#include <array>

namespace geo {
namespace {

constexpr std::size_t window_bytes = std::size_t{32} << 20;

int step_for(const Window& region, int longest_side) {
  return divide_up(std::max(region.width, region.height), longest_side);
}

Window cells_of(const Window& region, int step) {
  return {0, 0, divide_up(region.width, step), divide_up(region.height, step)};
}

/// Calls `visit(cell, pixel)` for each cell of a thumbnail of `region` whose pixel is in `window`.
template <class Visit>
void for_each_cell(const Window& region, int step, const Window& window, Visit visit) {
  const Window cells = cells_of(region, step);
  const Window part = intersection(region, window);
  if (part.empty()) return;
  for (int y = divide_up(part.row - region.row, step); region.row + y * step < part.end_row(); ++y) {
    for (int x = divide_up(part.col - region.col, step); region.col + x * step < part.end_col(); ++x)
      visit(cells.offset(x, y), window.offset(region.col + x * step, region.row + y * step));
  }
}

bool is_cloud(const Tile& tile, std::size_t pixel) { return !tile.sky.empty() && tile.sky[pixel] == Sky::cloud; }

/// None if there are no finite values.
std::optional<Ramp> stretch_over(std::vector<float> values, std::size_t one_outlier_in) {
  std::erase_if(values, [](float value) { return !std::isfinite(value); });
  if (values.empty()) return std::nullopt;
  const auto ranked = [&](std::size_t rank) {
    std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
    return values[rank];
  };
  const float low = ranked(values.size() / one_outlier_in);
  const float high = ranked(values.size() - 1 - values.size() / one_outlier_in);
  const auto [least, greatest] = std::ranges::minmax(values);
  if (low == high) return Ramp{.low = least, .high = greatest};
  return Ramp{.low = low, .high = high, .has_lower = least != low, .has_higher = greatest != high};
}

double share_of(const Ramp& ramp, double value) {
  return std::clamp((value - ramp.low) / std::max(ramp.high - ramp.low, 1e-30), 0.0, 1.0);
}

}  // namespace

Colour ramp_colour(double share) {
  constexpr std::array<Colour, 5> stops{0x2b1a5e, 0x2f5f96, 0x239a8d, 0x7ccb5a, 0xf7e84a};
  const double place = share * (stops.size() - 1);
  const auto below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  return mix_colours(stops[below], stops[below + 1], place - static_cast<double>(below));
}

bool is_south_up(const Grid& grid) { return grid.transform && grid.transform->terms[5] > 0 && !grid.crs.empty(); }

Picture north_up(Picture picture, const Grid& grid) {
  if (!is_south_up(grid)) return picture;
  const auto row = [&](std::ptrdiff_t number) { return picture.pixels.begin() + number * picture.width; };
  for (int top = 0; top < picture.height / 2; ++top)
    std::swap_ranges(row(top), row(top + 1), row(picture.height - 1 - top));
  return picture;
}

Thumbnail::Thumbnail(const Window& region, int longest_side)
    : region_(region),
      step_(step_for(region, longest_side)),
      size_{divide_up(region.width, step_), divide_up(region.height, step_)},
      ids_(static_cast<std::size_t>(size_.width) * size_.height),
      clouds_(ids_.size()) {}

void Thumbnail::add(const Tile& tile) {
  for_each_cell(region_, step_, tile.window, [&](std::size_t cell, std::size_t pixel) {
    if (tile.valid[pixel]) ids_[cell] = static_cast<ClassId>(tile.bands[0].at(pixel));
    clouds_[cell] = is_cloud(tile, pixel);
  });
}

Picture Thumbnail::paint(const Legend& legend) const {
  Picture picture{size_.width, size_.height};
  for (const auto& id : ids_) {
    const LandClass* known = id ? legend.find(*id) : nullptr;
    const std::uint32_t gap = clouds_[picture.pixels.size()] ? opaque(cloud_colour) : 0;
    picture.pixels.push_back(id ? opaque(known ? known->shade() : LandClass{.id = *id}.shade()) : gap);
  }
  return picture;
}

std::size_t picture_bytes(const Window& region, int longest_side) {
  constexpr std::size_t bytes_per_cell = 20;  // three channels, a sorted copy of one, and the colour
  return cells_of(region, step_for(region, longest_side)).pixels() * bytes_per_cell;
}

SceneThumbnail::SceneThumbnail(const Window& region, int longest_side, std::vector<int> bands)
    : region_(region),
      step_(step_for(region, longest_side)),
      size_{divide_up(region.width, step_), divide_up(region.height, step_)},
      bands_(std::move(bands)),
      channels_(bands_.size()),
      clouds_(cells_of(region, step_).pixels()) {
  for (std::vector<float>& channel : channels_) channel.resize(clouds_.size(), NAN);
}

void SceneThumbnail::add(const Tile& tile) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::size_t> cells;
  std::vector<std::uint32_t> pixels;
  for_each_cell(region_, step_, tile.window, [&](std::size_t cell, std::size_t pixel) {
    clouds_[cell] = is_cloud(tile, pixel);
    if (!tile.valid[pixel] || clouds_[cell]) return;
    cells.push_back(cell);
    pixels.push_back(pixel);
  });
  const std::vector<Plane> picked = pick(tile, pixels, bands_);
  for (std::size_t band = 0; band < picked.size(); ++band) {
    for (std::size_t i = 0; i < cells.size(); ++i) channels_[band][cells[i]] = static_cast<float>(picked[band].at(i));
  }
}

void SceneThumbnail::exchange(Findings& findings) {
  findings.exchange(channels_);
  findings.exchange(clouds_);
}

Scan SceneThumbnail::scan_of(const RasterSource& scene) {
  return {scene.info(), {&scene}, 0, window_bytes / pixel_bytes(scene.info().bands)};
}

void SceneThumbnail::read(const RasterSource& scene, const Budget& budget) {
  scan(scan_of(scene), budget, [&](const Window& window) { add(scene.read(window)); });
}

std::vector<Ramp> SceneThumbnail::stretches(std::size_t one_outlier_in) const {
  std::vector<Ramp> all;
  for (const std::vector<float>& channel : channels_) {
    const std::optional<Ramp> stretch = stretch_over(channel, one_outlier_in);
    if (!stretch) break;
    all.push_back(*stretch);
  }
  return all;
}

Picture SceneThumbnail::paint(const std::vector<Ramp>& stretches) const {
  Picture picture{size_.width, size_.height};
  for (const bool cloud : clouds_) picture.pixels.push_back(cloud ? opaque(cloud_colour) : 0);
  for (std::size_t band = 0; band < stretches.size(); ++band) {
    const std::vector<float>& channel = channels_[band];
    for (std::size_t i = 0; i < channel.size(); ++i) {
      if (!std::isfinite(channel[i])) continue;
      const auto level = static_cast<Colour>(share_of(stretches[band], channel[i]) * 255);
      picture.pixels[i] |= opaque(channels_.size() == 1 ? level * 0x010101 : level << 8 * (2 - band));
    }
  }
  return picture;
}

std::pair<Picture, std::optional<Ramp>> SceneThumbnail::paint_ramp(std::size_t band, std::size_t one_outlier_in) const {
  const std::optional<Ramp> ramp = stretch_over(channels_[band], one_outlier_in);
  Picture picture{size_.width, size_.height};
  for (const float value : channels_[band]) {
    const std::uint32_t gap = clouds_[picture.pixels.size()] ? opaque(cloud_colour) : 0;
    picture.pixels.push_back(ramp && std::isfinite(value) ? opaque(ramp_colour(share_of(*ramp, value))) : gap);
  }
  return {std::move(picture), ramp};
}

}  // namespace geo
