#pragma once

#include <cstdint>
#include <string>

#include "geo/core/window.hpp"

namespace geo::io {

/// An opaque PNG of `pixels`, which are 0x..RRGGBB, row by row. It is compressed quickly, which cairo's own are not.
std::string encode_png(const std::uint32_t* pixels, Size size);

}  // namespace geo::io
