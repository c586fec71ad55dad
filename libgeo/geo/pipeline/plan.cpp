#include "geo/pipeline/plan.hpp"

#include <algorithm>
#include <tuple>

#include "geo/core/parallel.hpp"

namespace geo {
namespace {

constexpr int output_block = 256;
constexpr int smallest_side = 16;

}  // namespace

bool shrink(Size& tile, Size block) {
  const auto halve = [](int& side, int unit) { side = side > unit ? round_up(side / 2, unit) : divide_up(side, 2); };
  const bool striped = block.width >= tile.width && block.height < smallest_side * 4;
  const bool narrower_first = tile.height <= block.height && tile.width > smallest_side &&
                              (tile.width > block.width || (tile.width >= tile.height && !striped));
  if (!narrower_first && tile.height > std::min(block.height, striped ? 1 : smallest_side)) {
    halve(tile.height, block.height);
  } else if (narrower_first || tile.width > output_block) {
    halve(tile.width, narrower_first ? block.width : output_block);
  } else {
    return false;
  }
  return true;
}

TilePlan plan_tiles(const RasterInfo& source, const Window& region, const Kernel& kernel, std::size_t output_bytes,
                    const Budget& budget) {
  const TileNeeds needs = kernel.needs();
  const std::size_t input_bytes = pixel_bytes(source.bands);
  const Window block{0, 0, std::min(source.block.width, source.grid.width),
                     std::min(source.block.height, source.grid.height)};
  const std::size_t decoders = std::min<std::size_t>(reader_count(), source.grid.window().pixels() / block.pixels());
  const auto bytes_for = [&](Size tile) {
    const Window middle{region.col + (region.width - tile.width) / 2, region.row + (region.height - tile.height) / 2,
                        tile.width, tile.height};
    const std::size_t input = intersection(kernel.input_window(middle), source.grid.window()).pixels();
    const std::size_t one = input * input_bytes + std::max(input, middle.pixels()) * needs.bytes_per_pixel;
    // Output blocks that a row of tiles leaves unfinished wait for the next row.
    const bool aligned = tile.height % output_block == 0 || tile.height == region.height;
    const std::size_t waiting = aligned ? 0 : output_bytes * output_block * region.width;
    return std::min<std::size_t>(tiles_in_flight, TilePlan{region, tile}.count()) * one + waiting +
           decoders * block.pixels() * input_bytes;
  };
  const auto needed = [&](Size tile) { return budget.needed_for(bytes_for(tile)); };

  RasterInfo part{.grid = {region.width, region.height}, .block = source.block};
  Size tile = budget.tile ? Size{*budget.tile, *budget.tile} : window_size(part, needs.best_pixels * 9 / 8);
  if (!budget.tile && tile.height > output_block && tile.height < region.height)
    tile.height -= tile.height % output_block;
  tile = {std::min(tile.width, region.width), std::min(tile.height, region.height)};

  Size fitting = tile;
  std::size_t least = needed(tile);
  for (Size trial = tile;;) {
    const bool fits_device = Window{0, 0, trial.width, trial.height}.pixels() <= needs.most_pixels;
    if (fits_device && needed(trial) <= budget.bytes) return {region, trial};
    if (budget.tile && fits_device && needed(trial) <= budget.most_bytes) return {region, trial};
    if (needed(trial) <= least) std::tie(least, fitting) = std::pair(needed(trial), trial);
    if ((budget.tile && fits_device) || !shrink(trial, source.block)) break;
  }
  if (least <= budget.most_bytes / 2) {
    return plan_tiles(source, region, kernel, output_bytes, {std::max(least, budget.bytes) * 2, 0, budget.tile});
  }
  if (least <= budget.most_bytes) return {region, fitting};
  budget.refuse(least);
}

}  // namespace geo
