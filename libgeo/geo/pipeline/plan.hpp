#pragma once

#include <optional>

#include "geo/core/kernel.hpp"
#include "geo/core/raster.hpp"

namespace geo {

struct Budget {
  std::size_t bytes = 0;       ///< for tiles and caches
  std::size_t most_bytes = 0;  ///< what a job may take if `bytes` is too little for even its smallest tiles
  std::optional<int> tile;     ///< the side that the user asked for

  /// The part that is left to the cache of decoded blocks.
  std::size_t cache_bytes() const { return bytes / 8; }
};

/// Fits this machine's memory, its cgroup and `threads`, unless the user gives `megabytes`.
Budget make_budget(int threads, std::optional<std::size_t> megabytes, std::optional<int> tile);

/// The cores that this process may use, by its affinity and its cgroup.
int available_threads();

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

/// Tiles that keep to the blocks of `source` and fit the budget. `output_bytes` is the size of an output pixel.
/// A job that cannot fit is a `UsageError` that says what it needs.
TilePlan plan_tiles(const RasterInfo& source, const Window& region, const Kernel& kernel, std::size_t output_bytes,
                    const Budget& budget);

}  // namespace geo
