#include "geo/core/grid.hpp"

namespace geo {

Grid Grid::crop(const Window& part) const {
  return resample({part.width, part.height}, {static_cast<double>(part.col), static_cast<double>(part.row)}, {1, 1});
}

Grid Grid::resample(Size size, Point corner, Point step) const {
  Grid result = *this;
  result.width = size.width;
  result.height = size.height;
  if (transform) {
    const auto& terms = transform->terms;
    const Point origin = (*transform)(corner);
    result.transform = {
        {origin.x, terms[1] * step.x, terms[2] * step.y, origin.y, terms[4] * step.x, terms[5] * step.y}};
  }
  const auto moved = [&](Point pixel) { return Point{(pixel.x - corner.x) / step.x, (pixel.y - corner.y) / step.y}; };
  for (ControlPoint& point : result.control_points) point.pixel = moved(point.pixel);
  if (rpc) {
    const Point centre = moved({rpc->offset.x + 0.5, rpc->offset.y + 0.5});
    result.rpc =
        Rpc{{centre.x - 0.5, centre.y - 0.5}, {rpc->scale.x / step.x, rpc->scale.y / step.y}, rpc->other_items};
  }
  return result;
}

}  // namespace geo
