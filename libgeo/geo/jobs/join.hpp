#pragma once

#include "geo/jobs/maps/class_maps.hpp"

namespace geo::jobs {

struct JoinOptions {
  JobOptions job;
  std::vector<std::string> parts;  ///< maps of windows that together fill a rectangle, or whole maps
  RasterOutput output;
  std::string legend;  ///< these two are for whole maps
  std::optional<double> nodata;

  /// A VRT only refers to the parts, and has no format to choose.
  bool makes_vrt() const;
};

/// Puts the windows of a map together, or makes a mosaic of whole maps.
RasterResult join_maps(Engine& engine, const JoinOptions& options);

}  // namespace geo::jobs
