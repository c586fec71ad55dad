#pragma once

#include <functional>
#include <optional>

#include "geo/core/kernel.hpp"
#include "geo/core/raster.hpp"
#include "geo/pipeline/budget.hpp"

namespace geo {

/// Is told the share of the work that is done, from 0 to 1.
using Progress = std::function<void(double)>;

/// The output's `region`, cut into tiles from its own top left corner, row by row.
struct TilePlan {
  Window region;
  Size tile;

  std::size_t count() const { return across() * divide_up(region.height, tile.height); }
  Window operator[](std::size_t index) const {
    return intersection(region,
                        {region.col + static_cast<int>(index % across()) * tile.width,
                         region.row + static_cast<int>(index / across()) * tile.height, tile.width, tile.height});
  }

 private:
  std::size_t across() const { return divide_up(region.width, tile.width); }
};

/// Halves `tile`, keeping to whole blocks while it can, and to whole rows of a striped file. False at the smallest.
bool shrink(Size& tile, Size block);

/// Tiles that keep to the blocks of `source` and fit the budget. `output_bytes` is the size of an output pixel.
/// A job that cannot fit is a `UsageError` that says what it needs.
TilePlan plan_tiles(const RasterInfo& source, const Window& region, const Kernel& kernel, std::size_t output_bytes,
                    const Budget& budget);

}  // namespace geo
