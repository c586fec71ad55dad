#pragma once

#include "geo/accuracy/assessment.hpp"
#include "geo/jobs/steps/training.hpp"
#include "geo/learn/cross_validation.hpp"

namespace geo::jobs {

struct ValidationOptions {
  int folds = 5;
  std::optional<int> block;  ///< the side of square blocks to keep within one fold, in pixels
};

/// Recipes tested on the same folds.
class Validation {
 public:
  Validation(Job& job, const Dataset& samples, const ValidationOptions& options, std::optional<SearchKind> search);

  /// Adds trials. `samples` are the same pixels each time, after the filters that all `recipes` share.
  void test(const Dataset& samples, const std::vector<Recipe>& recipes, const Progress& progress);
  /// In the order of their recipes. An `InputError` if none could be tested.
  std::vector<Trial> take_trials();

  int folds() const { return folds_.count; }
  /// "5 folds of 25 features".
  std::string describe() const;
  /// Where the last recipes were tested.
  const std::string& device() const { return device_; }

 private:
  Job& job_;
  std::optional<SearchKind> search_;
  const char* group_word_;
  Folds folds_;
  std::string device_;
  std::vector<Trial> trials_;
};

/// The cross-validated accuracy of the recipe of `model`, which was trained on `samples`.
Assessment validate(Job& job, const Dataset& samples, const Model& model, const ValidationOptions& options,
                    std::optional<SearchKind> search);

}  // namespace geo::jobs
