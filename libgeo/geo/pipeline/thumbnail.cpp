#include "geo/pipeline/thumbnail.hpp"

#include <cmath>

namespace geo {
namespace {

constexpr std::size_t window_bytes = std::size_t{32} << 20;
/// At either end of a band's values.
constexpr std::size_t one_outlier_in = 200;

}  // namespace

Picture north_up(Picture picture, const Grid& grid) {
  if (!grid.transform || grid.transform->terms[5] <= 0 || grid.crs.empty()) return picture;
  const auto row = [&](std::ptrdiff_t number) { return picture.pixels.begin() + number * picture.width; };
  for (int top = 0; top < picture.height / 2; ++top)
    std::swap_ranges(row(top), row(top + 1), row(picture.height - 1 - top));
  return picture;
}

Thumbnail::Thumbnail(const Window& region, int longest_side)
    : region_(region),
      step_(divide_up(std::max(region.width, region.height), longest_side)),
      size_{divide_up(region.width, step_), divide_up(region.height, step_)},
      ids_(static_cast<std::size_t>(size_.width) * size_.height),
      clouds_(ids_.size()) {}

void Thumbnail::add(const Tile& tile) {
  const Window& window = tile.window;
  for (int y = divide_up(window.row - region_.row, step_); region_.row + y * step_ < window.end_row(); ++y) {
    for (int x = divide_up(window.col - region_.col, step_); region_.col + x * step_ < window.end_col(); ++x) {
      const std::size_t pixel = window.offset(region_.col + x * step_, region_.row + y * step_);
      if (tile.valid[pixel]) ids_[y * size_.width + x] = static_cast<ClassId>(tile.bands[0].at(pixel));
      clouds_[y * size_.width + x] = !tile.sky.empty() && tile.sky[pixel] == Sky::cloud;
    }
  }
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
  const int step = divide_up(std::max(region.width, region.height), longest_side);
  return Window{0, 0, divide_up(region.width, step), divide_up(region.height, step)}.pixels() * bytes_per_cell;
}

Scan quicklook_scan(const RasterSource& scene) {
  return {scene.info(), {&scene}, 0, window_bytes / pixel_bytes(scene.info().bands)};
}

Quicklook quicklook(const RasterSource& scene, int longest_side, const Budget& budget) {
  const RasterInfo& info = scene.info();
  const int step = divide_up(std::max(info.grid.width, info.grid.height), longest_side);
  const Window frame{0, 0, divide_up(info.grid.width, step), divide_up(info.grid.height, step)};
  std::vector<std::vector<float>> channels(info.bands.size() >= 3 ? 3 : 1, std::vector<float>(frame.pixels(), NAN));
  scan(quicklook_scan(scene), budget, [&](const Window& window) {
    const Tile tile = scene.read(window);
    for (int row = round_up(window.row, step); row < window.end_row(); row += step) {
      for (int col = round_up(window.col, step); col < window.end_col(); col += step) {
        for (std::size_t band = 0; band < channels.size() && tile.valid[window.offset(col, row)]; ++band)
          channels[band][frame.offset(col / step, row / step)] =
              static_cast<float>(tile.bands[band].at(window.offset(col, row)));
      }
    }
  });
  Picture picture{frame.width, frame.height, std::vector<std::uint32_t>(frame.pixels())};
  for (std::size_t band = 0; band < channels.size(); ++band) {
    std::vector<float> sorted = channels[band];
    std::erase_if(sorted, [](float value) { return !std::isfinite(value); });
    if (sorted.empty()) break;
    std::ranges::sort(sorted);
    const double low = sorted[sorted.size() / one_outlier_in];
    const double range = std::max(sorted[sorted.size() - 1 - sorted.size() / one_outlier_in] - low, 1e-30);
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
      if (!std::isfinite(channels[band][i])) continue;
      const auto level = static_cast<Colour>(std::clamp((channels[band][i] - low) / range, 0.0, 1.0) * 255);
      picture.pixels[i] |= opaque(channels.size() == 1 ? level * 0x010101 : level << 8 * (2 - band));
    }
  }
  return {std::move(picture), step};
}

}  // namespace geo
