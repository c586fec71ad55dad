// Which values of a band are data.
#pragma once

#include <optional>

#include "geo/core/raster.hpp"

namespace geo::io {

/// A rectangle of a band's values, and of their validity, within larger arrays.
struct ValueBlock {
  const Plane& plane;
  std::uint8_t* valid;
  std::size_t offset;  ///< of its first pixel, in both
  std::size_t pitch;
  Size size;
};

/// Clears the validity of the values that GDAL would mask if `nodata` were declared.
void hide_nodata(const ValueBlock& block, double nodata);

/// Programs fill gaps with the extreme of a type, and often do not declare it. These are the least Int16, either end of
/// the wider integers but 0, and floats of the largest magnitude. Returns such a value if a valid pixel has one, and
/// hides them all if `hide`. Values that are not finite are hidden in any case.
std::optional<double> find_fill(const ValueBlock& block, bool hide);

/// Whether a type has such a value.
bool may_have_fill(PixelType type);

/// The largest value of a type of 16 bits. It also marks saturation, so it is a fill only
/// where every band has it.
std::optional<double> top_of_16_bits(PixelType type);

/// No sensor measures this, and many programs fill with it.
inline constexpr double usual_fill = -9999;

}  // namespace geo::io
