#pragma once

#include "geo/jobs/images/images.hpp"
#include "geo/jobs/scenes/open_scene.hpp"

namespace geo::jobs {

struct CompositeOptions {
  JobOptions job;
  SceneSpec scenes;  ///< its recipe has a period
  RasterOutput output;
};

struct CompositeResult {
  SceneSummary scene;
  RasterResult raster;
};

/// Writes the bands that every other job would make of these acquisitions on the fly.
CompositeResult composite(Engine& engine, const CompositeOptions& options);

}  // namespace geo::jobs
