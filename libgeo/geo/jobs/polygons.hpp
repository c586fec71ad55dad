#pragma once

#include "geo/jobs/maps/class_maps.hpp"

namespace geo::jobs {

struct PolygonOptions {
  JobOptions job;
  MapSpec map;
  std::string output;
  std::optional<double> min_hectares;  ///< a smaller patch first joins its largest neighbour
};

struct PolygonResult {
  std::size_t polygons = 0;
  Legend classes;
  Covers covers;
  bool knows_areas = false;
  double seconds = 0;
};

/// Writes each patch of a map as a polygon.
PolygonResult polygons(Engine& engine, const PolygonOptions& options);

}  // namespace geo::jobs
