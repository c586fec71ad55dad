#pragma once

#include <vector>

#include "geo/core/grid.hpp"
#include "geo/core/row_run.hpp"

namespace geo::io {

struct Shape {
  enum class Kind { point, line, polygon };

  Kind kind = Kind::point;
  std::vector<std::vector<Point>> paths;  ///< a polygon's rings; else one path
};

/// Appends the pixels of `grid` that a shape in pixel coordinates labels: those whose centres a polygon holds,
/// those that a line passes through, or the one that holds a point. A centre or point on an edge goes to what lies
/// right of or below it. Unlike painting into an image, this costs only as much as the shape has rows.
void rasterise(const Shape& shape, const Window& grid, int owner, std::vector<Run>& runs);

}  // namespace geo::io
