#pragma once

#include "geo/jobs/images/images.hpp"

namespace geo::jobs {

struct ZoomOptions {
  JobOptions job;
  ImageSpec image;
  RasterOutput output;
  double factor = 2;
  bool on_nodes = false;  ///< keep each pixel's value and position, instead of the extent
};

/// Enlarges a raster by bicubic interpolation.
RasterResult zoom(Engine& engine, const ZoomOptions& options);

}  // namespace geo::jobs
