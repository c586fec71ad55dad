#include "geo/core/grid.hpp"

namespace geo {

Grid Grid::crop(const Window& part) const {
  Grid result = *this;
  result.width = part.width;
  result.height = part.height;
  if (result.transform) {
    const Point corner = (*transform)({static_cast<double>(part.col), static_cast<double>(part.row)});
    result.transform->terms[0] = corner.x;
    result.transform->terms[3] = corner.y;
  }
  for (ControlPoint& point : result.control_points) point.pixel = {point.pixel.x - part.col, point.pixel.y - part.row};
  return result;
}

}  // namespace geo
