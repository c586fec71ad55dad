#pragma once

#include "geo/jobs/reports/figures.hpp"

namespace geo::jobs {

struct DrawOptions {
  JobOptions job;
  MapSpec map;
  BesideSpec beside;
  std::string output;  ///< .png, .pdf or .svg
};

struct DrawResult {
  Legend classes;
  Census census;
  double seconds = 0;
};

/// Draws a map as a figure that stands on its own.
DrawResult draw(Engine& engine, const DrawOptions& options);

}  // namespace geo::jobs
