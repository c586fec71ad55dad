#pragma once

// What a composite takes from one acquisition for one window: blocks of values, and where its pixels lie in them.

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "geo/core/tile.hpp"

namespace geo {

struct IndexPlan;

/// The values of a block, row by row, in the memory of the device that composites.
using BlockValues = std::shared_ptr<const std::uint8_t>;

/// Where a column or a row lies. A pixel's block is the sum of its column's and its row's, and so is its offset there.
struct BlockPlace {
  int block = 0;
  int offset = 0;  ///< in values
};

/// The blocks of a raster that lie under a window of the composite.
struct PlacedRaster {
  /// How the values of neighbouring columns lie in a block.
  enum class Spacing : std::uint8_t { consecutive, doubled, other };

  PixelType type = PixelType::uint8;
  Window window;  ///< the part that it covers
  std::vector<BlockPlace> cols;
  std::vector<BlockPlace> rows;
  Spacing spacing = Spacing::consecutive;
  std::vector<BlockValues> values;  ///< for each block; null if no valid pixel lies on it
};

struct PieceBand {
  int raster = 0;
  double scale = 1;
  double offset = 0;
};

/// The part of an acquisition that lies in a window. All of its bands cover that part.
struct Piece {
  Window window;
  int period = 0;
  int acquisition = 0;  ///< its tiles follow each other, and the first that has a value counts
  Buffer<std::uint8_t> valid;
  std::vector<PlacedRaster> rasters;
  std::vector<PieceBand> bands;
};

struct Band;

/// Of a tile that has been read already, each of whose planes becomes one block.
Piece piece_of(Tile tile, std::span<const Band> bands);

}  // namespace geo
