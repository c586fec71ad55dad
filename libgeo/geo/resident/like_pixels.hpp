#pragma once

#include "geo/core/raster.hpp"

namespace geo::resident {

/// A click grows no farther than so many pixels. More of one place would teach little, and outvote other examples.
inline constexpr int farthest_growth = 12;

/// The pixels that are like the one at `col` and `row`, and joined to it by others that are, as parts of rows. Each
/// band counts by its spread in `surroundings`, and a pixel is alike if it differs by no more than `tolerance` times
/// that on average. There are none if the pixel is not valid.
std::vector<Window> like_pixels(const Tile& surroundings, int col, int row, double tolerance);

}  // namespace geo::resident
