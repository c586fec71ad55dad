#pragma once

#include "geo/core/tile.hpp"
#include "geo/maps/accuracy/error_matrix.hpp"

namespace geo {

/// Adds the class pairs where both tiles are valid. Returns how many reference pixels lie on the map's nodata.
std::uint64_t count_pairs(const Tile& reference, const Tile& map, PairCounts& pairs);

}  // namespace geo
