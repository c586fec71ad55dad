#include "geo/pipeline/plan.hpp"

#include <algorithm>

#include "geo/pipeline/pace.hpp"

namespace geo {
namespace {

constexpr int output_block = 256;
constexpr int smallest_side = 16;
constexpr int tallest_narrow_tile = 512;
constexpr std::size_t huge_block_pixels = 1 << 20;
constexpr std::size_t most_tiles_per_huge_block = 64;

/// Output blocks that tiles leave unfinished wait for the next tile, or for the next row of them.
std::size_t waiting_pixels(const Window& region, Size tile) {
  const bool rows_aligned = tile.height % output_block == 0 || tile.height == region.height;
  const bool columns_aligned = tile.width % output_block == 0 || tile.width == region.width;
  const std::size_t along = rows_aligned ? 0 : round_up(region.width, output_block);
  const std::size_t down = columns_aligned ? 0 : round_up(tile.height, output_block);
  return (along + down) * output_block;
}

/// For a tile in the middle of the region.
Window input_for(const TileWork& work, Size tile) {
  const Window& region = work.region;
  const Window middle{region.col + (region.width - tile.width) / 2, region.row + (region.height - tile.height) / 2,
                      tile.width, tile.height};
  return intersection(work.kernel.input_window(middle), work.source.grid.window());
}

std::size_t bytes_for(const TileWork& work, const TileNeeds& needs, Size tile) {
  const Window& region = work.region;
  const std::size_t input = input_for(work, tile).pixels();
  const std::size_t one = input * work.source.tile_bytes() +
                          std::max(input, Window{0, 0, tile.width, tile.height}.pixels()) * needs.bytes_per_pixel;
  const std::size_t in_flight = std::min<std::size_t>(tiles_in_flight, TilePlan{region, tile}.count());
  return in_flight * one + (work.source.reads_overlap ? in_flight : 1) * input * work.source.reading_bytes +
         waiting_pixels(region, tile) * work.output_bytes + work.source.decoder_bytes;
}

/// Those that fit the kernel's device, the best first. `side` is kept to unless the device forbids it.
std::vector<Size> sizes_to_try(const TileWork& work, const TileNeeds& needs, std::optional<int> side) {
  const Window& region = work.region;
  const RasterInfo part{.grid = {region.width, region.height}, .block = work.source.block};
  // An eighth more lets a row of blocks that is just over the best size stay whole.
  Size tile = side ? Size{*side, *side} : window_size(part, needs.best_pixels * 9 / 8);
  if (!side && tile.height > output_block && tile.height < region.height) tile.height -= tile.height % output_block;
  tile = {std::min(tile.width, region.width), std::min(tile.height, region.height)};
  const std::size_t most_pixels = std::min(needs.most_pixels, work.source.most_pixels);
  while (Window{0, 0, tile.width, tile.height}.pixels() > most_pixels && shrink(tile, part.block)) {
  }
  std::vector<Size> sizes{tile};
  while (!side && shrink(tile, part.block) && !is_too_small(tile, work.source)) sizes.push_back(tile);
  return sizes;
}

/// What `tile` takes to be nearly as quick as `best`. None if it cannot be.
std::optional<std::size_t> bytes_at_pace(const TileWork& work, const TileNeeds& needs, Size tile, Size best) {
  const auto read_by = [&](Size size) {
    const Window input = input_for(work, size);
    return WindowRead{size, {std::max(input.width, 1), std::max(input.height, 1)}};
  };
  const auto for_cache = bytes_to_keep_pace(work.source, read_by(tile), read_by(best));
  if (!for_cache) return std::nullopt;
  return std::max(*for_cache, bytes_for(work, needs, tile));
}

}  // namespace

bool shrink(Size& tile, Size block) {
  const auto halve = [](int& side, int unit) { side = side > unit ? round_up(side / 2, unit) : divide_up(side, 2); };
  const bool striped = block.width >= tile.width && block.height < smallest_side * 4;
  // Tiles as tall as a block follow each other through it. Lower ones come back to it, and may decode it again.
  const bool may_narrow = !striped && (tile.width >= tile.height || tile.height <= tallest_narrow_tile);
  const bool narrower_first =
      tile.height <= block.height && tile.width > smallest_side && (tile.width > block.width || may_narrow);
  if (!narrower_first && tile.height > std::min(block.height, striped ? 1 : smallest_side)) {
    halve(tile.height, block.height);
  } else if (narrower_first || tile.width > output_block) {
    halve(tile.width, narrower_first ? block.width : output_block);
  } else {
    return false;
  }
  return true;
}

bool is_too_small(Size tile, const RasterInfo& raster) {
  const std::size_t block =
      intersection(raster.grid.window(), {0, 0, raster.block.width, raster.block.height}).pixels();
  return block > huge_block_pixels &&
         Window{0, 0, tile.width, tile.height}.pixels() * most_tiles_per_huge_block < block;
}

bool is_one_wanted_block(Size tile, const RasterInfo& raster, Size region) {
  return raster.wants_whole_blocks && tile.width == std::min(raster.block.width, region.width) &&
         tile.height == std::min(raster.block.height, region.height);
}

WorkingBytes tile_bytes(const TileWork& work, std::optional<int> side) {
  const TileNeeds needs = work.kernel.needs();
  const std::vector<Size> sizes = sizes_to_try(work, needs, side);
  if (side) return {bytes_for(work, needs, sizes[0])};
  WorkingBytes fewest{std::numeric_limits<std::size_t>::max()};
  for (const Size tile : sizes) {
    fewest.least = std::min(fewest.least, bytes_for(work, needs, tile));
    fewest.at_pace = std::min(fewest.at_pace, bytes_at_pace(work, needs, tile, sizes[0]).value_or(fewest.at_pace));
  }
  return fewest;
}

TilePlan plan_tiles(const TileWork& work, const Budget& budget) {
  const TileNeeds needs = work.kernel.needs();
  const std::vector<Size> sizes = sizes_to_try(work, needs, budget.tile);
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (const Size tile : sizes) {
    const auto at_pace = budget.is_limit ? bytes_at_pace(work, needs, tile, sizes[0]) : std::nullopt;
    if (at_pace && budget.needed_for(*at_pace) <= budget.bytes) return {work.region, tile};
    least = std::min(least, budget.needed_for(bytes_for(work, needs, tile)));
  }
  if (least > budget.most_bytes) budget.refuse(budget.needed_for(tile_bytes(work, budget.tile).at_pace));
  // If even the smallest tiles overrun a default budget, they would be slow and save little.
  std::size_t allowed = least <= budget.bytes ? budget.bytes : std::min(2 * least, budget.most_bytes);
  for (const Size tile : sizes) {
    if (is_one_wanted_block(tile, work.source, {work.region.width, work.region.height}))
      allowed = std::max(allowed, std::min(budget.needed_for(bytes_for(work, needs, tile)), budget.most_bytes));
  }
  return {work.region, *std::ranges::find_if(sizes, [&](Size tile) {
            return budget.needed_for(bytes_for(work, needs, tile)) <= allowed;
          })};
}

}  // namespace geo
