#pragma once

#include "geo/jobs/mapping/mapping.hpp"
#include "geo/jobs/training/validation.hpp"
#include "geo/maps/accuracy/assessment.hpp"

namespace geo::jobs {

struct ClassifyOptions {
  JobOptions job;
  SceneSpec scene;
  /// Either a saved model, and perhaps a legend and another balance for it,
  std::string model;
  std::string legend;
  std::string balance;
  /// or labels to train on.
  std::optional<TrainingOptions> training;
  Recipe recipe;
  std::vector<std::string> training_scene;  ///< if the labels belong to another; a mask file does not apply to it

  MapOptions map;

  /// The accuracy comes from a reference or, after training, from cross-validation.
  std::optional<LabelOptions> reference;
  std::optional<ValidationOptions> validation;
  bool area_adjusted = false;
  std::vector<std::string> reports;
};

struct ClassifyResult {
  Model model;
  std::optional<LeftOut> left_out;  ///< if the model was trained here
  MapSummary map;
  std::shared_ptr<const Assessment> assessment;  ///< null if none was asked for
  double training_seconds = 0;

  double seconds = 0;
};

/// Makes a land-cover map of a scene.
ClassifyResult classify(Engine& engine, const ClassifyOptions& options);

}  // namespace geo::jobs
