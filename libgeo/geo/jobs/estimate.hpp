#pragma once

#include "geo/jobs/steps/images.hpp"
#include "geo/jobs/steps/training.hpp"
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

  RasterOutput estimates;  ///< its path may be empty
  std::string deviations;
  std::optional<SearchKind> search;

  bool validate = false;
  std::optional<int> block;  ///< the side of squares whose plots are left out together, in pixels
  std::vector<std::string> reports;
};

struct EstimateResult {
  SceneSummary scene;
  Model model;
  std::optional<EstimateValidation> validation;
  std::string device;
  SearchKind search = SearchKind::packets;
  std::uint64_t pixels = 0;  ///< that have estimates
  StageSeconds stages;
  double seconds = 0;
};

/// Maps quantities that were measured at plots, by nearest-neighbour regression.
EstimateResult estimate(Engine& engine, const EstimateOptions& options);

}  // namespace geo::jobs
