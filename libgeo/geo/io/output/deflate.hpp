#pragma once

#include <cstdint>
#include <vector>

#include "geo/core/tile.hpp"

namespace geo::io {

/// A block's pixels as a zlib stream, about as small as at DEFLATE's lowest level.
std::vector<std::uint8_t> deflate_block(const Plane& block);

}  // namespace geo::io
