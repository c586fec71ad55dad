#include "geo/pipeline/pace.hpp"

namespace geo {
namespace {

constexpr double most_slowdown = 1.75;

double area_of(int width, int height) { return static_cast<double>(width) * height; }

/// The size of the whole blocks that `input` lies in.
Size blocks_under(Size input, const RasterInfo& raster) {
  const auto span = [](int length, int block, int whole) {
    const bool is_on_lattice = length % block == 0 || block % length == 0;
    const int blocks = static_cast<int>(divide_up(length, block)) + (is_on_lattice ? 0 : 1);
    return static_cast<int>(std::min<std::int64_t>(std::int64_t{blocks} * block, whole));
  };
  return {span(input.width, raster.block.width, raster.grid.width),
          span(input.height, raster.block.height, raster.grid.height)};
}

/// For each pixel of `window`, if so much is decoded for it.
double cost_per_pixel(Size window, Size decoded) {
  constexpr double fixed_cost = 2048;  // of any window, in pixels
  return (area_of(decoded.width, decoded.height) + fixed_cost) / area_of(window.width, window.height);
}

}  // namespace

std::optional<std::size_t> bytes_to_keep_pace(const RasterInfo& raster, const WindowRead& small,
                                              const WindowRead& best) {
  // Without a limit, the cache holds the blocks of one window for the next.
  Size decoded_at_best = blocks_under(best.input, raster);
  if (!raster.wants_whole_blocks) decoded_at_best.width = best.input.width;
  const double highest_cost = most_slowdown * cost_per_pixel(best.window, decoded_at_best);
  const auto keeps_pace = [&](Size decoded) { return cost_per_pixel(small.window, decoded) <= highest_cost; };
  const auto caching = [&](int width, int height) {
    constexpr double room_to_spare = 1.25;  // a cache that only just holds them drops each block before its next use
    const std::size_t bytes_per_pixel = raster.cached_bytes > 0 ? raster.cached_bytes : pixel_bytes(raster.bands);
    const double cache_bytes = area_of(width, height) * bytes_per_pixel * room_to_spare;
    return static_cast<std::size_t>(7 * cache_bytes);  // the cache has an eighth of a budget
  };
  const Size blocks = blocks_under(small.input, raster);
  if (keeps_pace(blocks)) return 0;
  if (raster.wants_whole_blocks) return std::nullopt;
  // The blocks of one window serve the next in its row, and those of a whole row serve the row below too.
  if (keeps_pace({small.input.width, blocks.height})) return caching(blocks.width, blocks.height);
  if (keeps_pace(small.input)) return caching(raster.grid.width, blocks.height);
  return std::nullopt;
}

}  // namespace geo
