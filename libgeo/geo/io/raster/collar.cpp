#include "geo/io/raster/collar.hpp"

#include <set>

#include "geo/core/error.hpp"

namespace geo::io {
namespace {

/// None if its bands differ.
std::optional<double> value_of_all_bands(const Tile& tile, std::size_t pixel) {
  const double first = tile.bands[0].at(pixel);
  const bool are_equal = std::ranges::all_of(tile.bands, [&](const Plane& band) { return band.at(pixel) == first; });
  return are_equal ? std::optional(first) : std::nullopt;
}

std::set<double> fills_in_corners(const RasterSource& scene) {
  const RasterInfo& info = scene.info();
  // The last row of a large picture is reached only by decoding all the others.
  const bool is_long_strip = info.block.height == 1 && info.grid.window().pixels() > (1 << 24);
  std::set<double> values;
  for (const int row : {0, is_long_strip ? 0 : info.grid.height - 1}) {
    for (const int col : {0, info.grid.width - 1}) {
      const Tile corner = scene.read({col, row, 1, 1});
      const auto value = corner.valid[0] ? value_of_all_bands(corner, 0) : std::nullopt;
      if (value && (*value <= 0 || *value == largest_of(info.bands[0].type))) values.insert(*value);
    }
  }
  return values;
}

}  // namespace

void refuse_undeclared_collar(const RasterSource& scene) {
  constexpr int rows = 20;
  constexpr int longest_run = 4096;
  const RasterInfo& info = scene.info();
  if (info.bands.size() < 3) return;
  for (const double fill : fills_in_corners(scene)) {
    double filled = 0;
    double grey = 0;
    double coloured = 0;
    for (int step = 0; step < rows; ++step) {
      const int row = info.grid.height * (2 * step + 1) / (2 * rows);
      for (const Window& run : cut({0, row, info.grid.width, 1}, {longest_run, 1})) {
        const Tile tile = scene.read(run);
        for (std::size_t pixel = 0; pixel < run.pixels(); ++pixel) {
          if (!tile.valid[pixel]) continue;
          const auto value = value_of_all_bands(tile, pixel);
          ++(value == fill ? filled : value ? grey : coloured);
        }
      }
    }
    const double share = filled / (filled + grey + coloured);
    if (!(share > 0.05) || coloured <= grey) continue;  // in a grey picture, black is a value like any other
    throw InputError(
        "{0} is {1} in every band in {2:.0f}% of its pixels, from a corner on; give {3} if that is a fill, or {4}",
        info.name, fill, 100 * share, option("nodata", fill), option("nodata", "none"));
  }
}

}  // namespace geo::io
