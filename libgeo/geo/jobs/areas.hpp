#pragma once

#include "geo/jobs/maps/zone_areas.hpp"
#include "geo/jobs/reports/figures.hpp"

namespace geo::jobs {

struct AreaOptions {
  JobOptions job;
  MapSpec map;
  ZoneSpec zones;
  std::string output;  ///< a table, or the zones with their areas; may be empty
  std::vector<std::string> reports;
  BesideSpec beside;
};

struct AreaResult {
  std::shared_ptr<const Areas> areas;
  double seconds = 0;
};

/// Measures the classes of a map, as a whole or in each zone.
AreaResult areas(Engine& engine, const AreaOptions& options);

}  // namespace geo::jobs
