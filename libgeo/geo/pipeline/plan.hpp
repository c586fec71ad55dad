#pragma once

#include <functional>
#include <optional>

#include "geo/core/kernel.hpp"
#include "geo/core/progress.hpp"
#include "geo/core/raster.hpp"
#include "geo/pipeline/budget.hpp"

namespace geo {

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

/// Whether `tile` is so small a part of a huge block that reading would crawl. Such a block does not stay in the cache,
/// so each tile pays for all of it again.
bool is_too_small(Size tile, const RasterInfo& raster);

/// Whether `tile` is the smallest with which such a raster decodes nothing twice. That is worth more memory than a
/// default budget has.
bool is_one_wanted_block(Size tile, const RasterInfo& raster, Size region);

/// A kernel to run over `region` of its output.
struct TileWork {
  const RasterInfo& source;
  Window region;
  const KernelNeeds& kernel;
  std::size_t output_bytes = 0;  ///< of one pixel, in all the files written
};

/// Tiles that keep to the blocks of the source and fit the budget. A job that cannot fit is a `UsageError` that says
/// what it needs.
TilePlan plan_tiles(const TileWork& work, const Budget& budget);

/// With tiles of this side, if one is given.
WorkingBytes tile_bytes(const TileWork& work, std::optional<int> side);

}  // namespace geo
