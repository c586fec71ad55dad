#pragma once

#include <map>

#include "geo/core/progress.hpp"
#include "geo/learn/model.hpp"
#include "geo/learn/predictor.hpp"
#include "geo/learn/recipe.hpp"
#include "geo/samples/folds.hpp"

namespace geo {

/// A score over the held-out samples of all folds together, and its standard deviation from fold to fold.
struct Score {
  double value = 0;
  double deviation = 0;
};

struct FoldScore {
  int fold = 0;
  std::size_t count = 0;  ///< of the samples that were tested
  double overall = 0;
};

/// How one recipe did on the samples that each fold held out.
struct Trial {
  Recipe recipe;
  /// By (true class, predicted class), over all folds. A sample that was given no class counts as Unclassified.
  std::map<std::pair<ClassId, ClassId>, std::uint64_t> counts;
  Score overall;
  Score balanced;                ///< the mean over the classes of the share of each that was right
  std::vector<FoldScore> folds;  ///< those that had something to test
};

/// A fold does not train on samples within so many pixels of its test samples. The windows of their filters then do not
/// overlap, and a method that looks round a test sample sees none that it has learnt.
int gap_between_folds(const Recipe& recipe);

/// `samples` have been through the filters that all `recipes` share, and they have one gap between folds.
/// Each fold is scaled by its own training samples alone. The recipes are complete.
/// Those for which some fold has too few training samples are left out of the result.
std::vector<Trial> cross_validate(const Dataset& samples, const Folds& folds, std::span<const Recipe> recipes,
                                  const SearchChoice& search, const Progress& progress);

/// What models without each sample's fold say of it.
struct HeldOutScores {
  Scores scores;  ///< with a place for every sample
  std::vector<bool> is_tested;
};

HeldOutScores predict_held_out(const Dataset& samples, const Folds& folds, const Recipe& recipe,
                               const SearchChoice& search, const Progress& progress);

struct RegressionScore {
  double rmse = 0;
  double bias = 0;           ///< the mean of the estimates less that of the observations
  double mean = 0;           ///< of the observations
  std::optional<double> r2;  ///< none if they are all the same
};

/// `observations` are samples × quantities, and `estimates` quantities × samples.
RegressionScore score_estimates(const Matrix& observations, const Matrix& estimates, int quantity);

[[noreturn]] void refuse_small_fold();

/// About how long one core takes to cross-validate.
double cross_validation_seconds(std::span<const Recipe> recipes, const ModelSize& size, int folds, SearchKind search);

/// The most that it takes for one recipe, with the samples and a fold's model but without the trials.
std::size_t cross_validation_bytes(const Recipe& recipe, const ModelSize& size, int folds);
/// The most that so many trials take, with the folds.
std::size_t trial_bytes(const ModelSize& size, std::size_t trials);

}  // namespace geo
