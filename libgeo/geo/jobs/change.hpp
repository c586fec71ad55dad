#pragma once

#include "geo/jobs/maps/class_maps.hpp"
#include "geo/report/change_report.hpp"

namespace geo::jobs {

struct ChangeOptions {
  JobOptions job;
  MapSpec before;
  MapSpec after;
  RasterOutput output;
  std::vector<std::string> reports;
};

struct ChangeResult {
  RasterResult map;
  std::shared_ptr<const Change> change;
};

/// Maps what each pixel was and what it has become, on the grid of the first map.
ChangeResult change(Engine& engine, const ChangeOptions& options);

}  // namespace geo::jobs
