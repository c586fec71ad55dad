#pragma once

#include "geo/jobs/train.hpp"
#include "geo/jobs/training/validation.hpp"
#include "geo/learn/validation/recipe_grid.hpp"

namespace geo::jobs {

struct TuneOptions {
  JobOptions job;
  SceneSpec scene;
  TrainingOptions training;
  ValidationOptions validation;
  RecipeGrid grid;
  /// The medians' windows to try, with 0 for none. By default none and 3, and none together with context.
  std::vector<int> medians;
  /// The sets of context windows to try. By default none and, unless the bands are many, 5 and 15; with all the
  /// methods, 3, 7, 15 and 31 too.
  std::vector<std::vector<int>> contexts;
  bool balanced = false;  ///< rank by the mean of the classes' accuracies
  std::optional<SearchKind> search;
  std::string output;  ///< the best model; may be empty
};

struct TuneResult {
  TrainResult best;           ///< trained on all the samples
  std::vector<Trial> trials;  ///< the best first
  int folds = 0;
  std::string split;  ///< "5 folds of 25 features"
  std::string device;
  std::optional<double> time_limit;  ///< the seconds that it stated first, as it does with all the methods
};

/// Finds the best recipe by spatial cross-validation.
TuneResult tune(Engine& engine, const TuneOptions& options);

}  // namespace geo::jobs
