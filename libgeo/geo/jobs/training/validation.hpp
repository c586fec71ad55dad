#pragma once

#include "geo/jobs/job.hpp"
#include "geo/learn/methods.hpp"
#include "geo/learn/validation/cross_validation.hpp"
#include "geo/maps/accuracy/assessment.hpp"
#include "geo/report/estimate_report.hpp"

namespace geo::jobs {

inline constexpr const char* untested_majority_note =
    "This is the accuracy before the majority filter, which needs more pixels than the samples.";

struct ValidationOptions {
  std::optional<int> folds;  ///< 5 unless given; but knn leaves out each plot by itself
  std::optional<int> block;  ///< the side of square blocks to keep within one fold, in pixels

  int fold_count() const { return folds.value_or(FoldOptions().count); }
};

/// "5 folds of 25 features".
std::string describe_folds(const Folds& folds, const std::string& group_word);

/// Recipes tested on the same folds.
class Validation {
 public:
  Validation(Job& job, const Dataset& samples, const ValidationOptions& options, std::optional<SearchKind> search);

  /// Adds trials. `samples` are the same pixels each time, after the filters that all `recipes` share.
  void test(const Dataset& samples, const std::vector<Recipe>& recipes, const Progress& progress);
  /// In the order of their recipes. An `InputError` if none could be tested.
  std::vector<Trial> take_trials();

  const Folds& folds() const { return folds_; }
  std::string describe() const;
  /// Where the last recipes were tested.
  const std::string& device() const { return device_; }

 private:
  Job& job_;
  std::optional<SearchKind> search_;
  std::string group_word_;
  Folds folds_;
  std::string device_;
  std::vector<Trial> trials_;
};

/// The cross-validated accuracy of the recipe of `model`, which was trained on `samples`.
Assessment validate(Job& job, const Dataset& samples, const Model& model, const ValidationOptions& options,
                    std::optional<SearchKind> search);

/// The same for a model of quantities, with the estimates of each plot while it was left out.
EstimateValidation validate_estimates(Job& job, const Dataset& plots, const Model& model,
                                      const ValidationOptions& options, std::optional<SearchKind> wanted_search);

}  // namespace geo::jobs
