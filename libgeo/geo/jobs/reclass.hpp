#pragma once

#include "geo/jobs/maps/class_maps.hpp"

namespace geo::jobs {

struct ReclassOptions {
  JobOptions job;
  MapSpec map;
  std::string table;
  RasterOutput output;
};

struct ReclassResult {
  RasterResult map;
  Legend classes;
};

/// Merges, renumbers, renames or drops the classes of a map.
ReclassResult reclass(Engine& engine, const ReclassOptions& options);

}  // namespace geo::jobs
