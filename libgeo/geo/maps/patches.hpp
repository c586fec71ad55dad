#pragma once

#include <functional>

#include "geo/maps/census.hpp"

namespace geo {

/// Pixels of one class that are joined by their sides.
struct Patch {
  ClassId id = 0;
  Cover cover;
  /// The outline and then the holes, as corners in pixel coordinates. No ring touches itself, so the polygon is valid.
  std::vector<std::vector<Point>> rings;
};

/// Calls `found` with each patch of the map as soon as its last row has been read. Only the edges of the patches that
/// reach the current row are held.
void trace_patches(const Labels& map, const PixelAreas& areas, const Budget& budget,
                   const std::function<void(Patch&)>& found, const Progress& progress = {});

}  // namespace geo
