#pragma once

#include "geo/jobs/label_options.hpp"
#include "geo/jobs/reports/figures.hpp"
#include "geo/maps/accuracy/assessment.hpp"

namespace geo::jobs {

struct AssessMapOptions {
  JobOptions job;
  std::string map;
  LabelOptions reference;  ///< its legend serves the map too
  bool area_adjusted = false;
  std::vector<std::string> reports;
  std::optional<double> nodata;  ///< of the map, besides its own
  BesideSpec beside;
};

/// Measures a map's accuracy against a reference.
std::shared_ptr<const Assessment> assess_map(Engine& engine, const AssessMapOptions& options);

}  // namespace geo::jobs
