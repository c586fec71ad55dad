#pragma once

#include <string>

#include "geo/maps/census.hpp"
#include "geo/pipeline/thumbnail.hpp"

namespace geo {

/// A PNG of the map with its legend beside it, and each class's share of the map.
std::string draw_preview(const Picture& map, const Legend& legend, const Census& census,
                         std::optional<double> cloud_share, const std::vector<std::string>& warnings);

/// What a legend calls `cloud_colour`.
std::string cloud_label(double share);

/// A ring, with a tick where the top of the template has turned to.
struct Marker {
  Point centre;
  double radius = 0;
  double degrees = 0;  ///< counter-clockwise
};

/// A PNG of the picture with the markers, numbered from 1.
std::string draw_markers(const Picture& picture, const std::vector<Marker>& markers);

}  // namespace geo
