#pragma once

#include <vector>

#include "geo/io/crs.hpp"
#include "geo/io/vector/rasterise.hpp"

namespace geo::io {

Extent extent_of(const Shape& shape);

/// The parts of `shape` within `box`, in steps so short that they keep their course in another CRS.
std::vector<Shape> clip(const Shape& shape, const Extent& box);

/// A shape in longitudes as it lies over `box`, which may reach beyond 180°. One that crosses the seam of a box round
/// the whole Earth is there twice. `turn` is 360 for degrees.
std::vector<Shape> wrap(Shape shape, const Extent& box, double turn);

}  // namespace geo::io
