#pragma once

#include "geo/report/drawing.hpp"

namespace geo {

/// A picture of all of `grid`, within `room` and north up, with its coordinates, a scale bar and a north arrow, as far
/// as the grid tells them.
Drawing draw_frame(Picture picture, const std::string& description, const Grid& grid, Point room);

}  // namespace geo
