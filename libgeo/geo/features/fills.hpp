#pragma once

// Values that fill all the bands of a pixel where a scene has no data, although it does not say so.

#include "geo/core/tile.hpp"

namespace geo {

/// Hides the valid pixels that have `value` in every band, and returns whether there were any.
bool hide_where_all_bands_are(Tile& tile, double value);

/// Whether 0 in every band is a fill. With 8 bits it may be deep shadow, and in one band anything.
bool is_zero_a_fill(std::span<const PixelType> types);

}  // namespace geo
