#pragma once

#include "geo/jobs/training/training.hpp"
#include "geo/report/model_text.hpp"

namespace geo::jobs {

struct ExtractOptions {
  JobOptions job;
  SceneSpec scene;
  TrainingOptions training;
  std::optional<int> block;  ///< the side of the squares that are the groups, in pixels
  std::string output;        ///< a table, or a layer of points
};

struct ExtractResult {
  SceneSummary scene;
  std::vector<ClassEntry> classes;
  std::size_t samples = 0;
  std::size_t groups = 0;
  LeftOut left_out;
  double seconds = 0;
};

/// Writes a row for each labelled pixel, with its class, its group and its bands in physical units.
ExtractResult extract(Engine& engine, const ExtractOptions& options);

}  // namespace geo::jobs
