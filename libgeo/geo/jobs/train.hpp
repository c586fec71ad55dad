#pragma once

#include "geo/jobs/steps/training.hpp"

namespace geo::jobs {

struct TrainOptions {
  JobOptions job;
  SceneSpec scene;
  TrainingOptions training;
  Recipe recipe;
  std::string output;  ///< the model
};

struct TrainResult {
  SceneSummary scene;
  Model model;
  LeftOut left_out;
  double seconds = 0;
};

/// Saves a model, to classify other scenes with.
TrainResult train(Engine& engine, const TrainOptions& options);

}  // namespace geo::jobs
