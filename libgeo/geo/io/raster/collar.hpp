#pragma once

#include "geo/core/raster.hpp"

namespace geo::io {

/// An `InputError` if a scene seems to have a border of black, white or a negative value that it does not declare as
/// nodata: the value is in every band of a corner, and of over 5% of the pixels. It could also be shadow or saturation.
void refuse_undeclared_collar(const RasterSource& scene);

}  // namespace geo::io
