#pragma once

#include "geo/jobs/mapping/mapping.hpp"
#include "geo/jobs/training/training.hpp"
#include "geo/jobs/training/validation.hpp"
#include "geo/report/estimate_report.hpp"

namespace geo::jobs {

struct EstimateOptions {
  JobOptions job;
  SceneSpec scene;  ///< may be empty if the plots are tables, and nothing is mapped

  /// Either a saved model, or plots to train on.
  std::string model;
  std::optional<TrainingOptions> plots;
  Recipe recipe;
  std::string saved_model;  ///< may be empty

  MapOptions map;  ///< its path may be empty
  std::optional<ValidationOptions> validation;

  std::vector<std::string> reports;
};

struct EstimateResult {
  Model model;
  std::optional<EstimateValidation> validation;
  MapSummary map;  ///< if none is made, only its scene and where the validation ran

  double seconds = 0;
};

/// Maps quantities that were measured at plots.
EstimateResult estimate(Engine& engine, const EstimateOptions& options);

}  // namespace geo::jobs
