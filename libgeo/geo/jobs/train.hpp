#pragma once

#include "geo/jobs/training/validation.hpp"

namespace geo::jobs {

struct TrainOptions {
  JobOptions job;
  SceneSpec scene;
  TrainingOptions training;
  Recipe recipe;
  std::string output;  ///< the model
  std::optional<ValidationOptions> validation;
  std::vector<std::string> reports;  ///< of that
};

struct TrainResult {
  SceneSummary scene;
  Model model;
  LeftOut left_out;
  std::shared_ptr<const Assessment> assessment;  ///< null unless it was validated
  double seconds = 0;
};

/// Saves a model, to classify other scenes with.
TrainResult train(Engine& engine, const TrainOptions& options);

}  // namespace geo::jobs
