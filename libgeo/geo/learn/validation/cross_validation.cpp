#include "geo/learn/validation/cross_validation.hpp"

#include <numeric>

#include "geo/learn/blend.hpp"
#include "geo/learn/fit.hpp"
#include "geo/learn/methods.hpp"

namespace geo {
namespace {

/// Into a fold, and through its scaling.
constexpr double seconds_to_copy_value = 1e-8;
/// To put one sample's class into one recipe's error matrix.
constexpr double seconds_to_count = 2e-7;

double deviation_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / count);
}

using Counts = decltype(Trial::counts);

/// Overall and balanced.
std::pair<double, double> accuracies_of(const Counts& counts) {
  std::map<ClassId, std::pair<double, double>> classes;  // right, tested
  for (const auto& [pair, count] : counts) {
    classes[pair.first].first += pair.first == pair.second ? static_cast<double>(count) : 0;
    classes[pair.first].second += static_cast<double>(count);
  }
  double right = 0;
  double tested = 0;
  double shares = 0;
  for (const auto& [id, own] : classes) {
    right += own.first;
    tested += own.second;
    shares += own.first / own.second;
  }
  return {right / tested, shares / static_cast<double>(classes.size())};
}

class Scorecard {
 public:
  explicit Scorecard(const Recipe& recipe) : trial_{recipe} {}
  void add_fold(int number, std::size_t tested, const Counts& fold) {
    for (const auto& [pair, count] : fold) trial_.counts[pair] += count;
    std::tie(overall_.emplace_back(), balanced_.emplace_back()) = accuracies_of(fold);
    trial_.folds.push_back({number, tested, overall_.back()});
  }

  Trial finish() {
    const auto [overall, balanced] = accuracies_of(trial_.counts);
    trial_.overall = {overall, deviation_of(overall_)};
    trial_.balanced = {balanced, deviation_of(balanced_)};
    return std::move(trial_);
  }

 private:
  Trial trial_;
  std::vector<double> overall_;
  std::vector<double> balanced_;
};

/// Recipes that their method tests together.
struct RecipeGroup {
  Recipe shared;
  std::vector<Recipe> recipes;
  std::vector<std::size_t> places;  ///< among all the recipes
};

std::vector<RecipeGroup> group_recipes(std::span<const Recipe> recipes) {
  std::vector<RecipeGroup> groups;
  for (std::size_t place = 0; place < recipes.size(); ++place) {
    const Recipe shared = method_of(recipes[place]).shared_work(recipes[place]);
    auto group = std::ranges::find(groups, shared, &RecipeGroup::shared);
    if (group == groups.end()) group = groups.insert(group, {shared});
    group->recipes.push_back(recipes[place]);
    group->places.push_back(place);
  }
  return groups;
}

/// The rows of each fold that has something to test.
class Splits {
 public:
  /// Is handed a recipe's place in the list, the rows of a fold, and their scores. Classes are indices into the legend
  /// of all the samples. Several threads may call it at once, for different recipes.
  using Tested = std::function<void(std::size_t, std::span<const std::uint32_t>, const Scores&)>;

  Splits(const Dataset& samples, const Folds& folds, const Recipe& recipe) : samples_(samples) {
    for (int fold = 0; fold < folds.count; ++fold) {
      FoldRows rows = rows_of_fold(samples, folds, fold, gap_between_folds(recipe));
      if (!rows.test.empty()) splits_.push_back(std::move(rows));
    }
  }

  bool can_train(const Recipe& recipe) const {
    const std::size_t fewest = method_of(recipe).fewest_samples(recipe);
    return std::ranges::all_of(splits_, [&](const FoldRows& rows) { return rows.training.size() >= fewest; });
  }

  void test(std::span<const Recipe> recipes, const SearchChoice& search, const Tested& tested,
            const Progress& progress) const {
    const std::vector<RecipeGroup> groups = group_recipes(recipes);
    std::size_t done = 0;
    for (const FoldRows& rows : splits_) {
      const Dataset training = select_rows(samples_, rows.training);
      const Dataset held_out = select_rows(samples_, rows.test);
      for (const RecipeGroup& group : groups) {
        const auto pass_on = [&](std::size_t index, const Scores& scores) {
          tested(group.places[index], rows.test, in_whole_legend(scores, training));
        };
        const Progress step = part_of(progress, done++, groups.size() * splits_.size());
        method_of(group.shared).test(training, held_out, group.recipes, search, pass_on, step);
        step(1);
      }
    }
  }

 private:
  /// A fold's training samples may lack some classes.
  Scores in_whole_legend(Scores scores, const Dataset& training) const {
    for (std::uint16_t& index : scores.best) {
      if (index != math::no_class) index = samples_.classes().legend.index_of(training.classes().legend[index].id);
    }
    return scores;
  }

  const Dataset& samples_;
  std::vector<FoldRows> splits_;
};

}  // namespace

int gap_between_folds(const Recipe& recipe) { return recipe.spatial.halo() + halo_of(recipe); }

std::vector<Trial> cross_validate(const Dataset& samples, const Folds& folds, std::span<const Recipe> recipes,
                                  const SearchChoice& search, const Progress& progress) {
  const Splits splits(samples, folds, recipes[0]);
  std::vector<Recipe> testable;
  std::ranges::copy_if(recipes, std::back_inserter(testable),
                       [&](const Recipe& recipe) { return splits.can_train(recipe); });
  std::vector<Scorecard> cards(testable.begin(), testable.end());

  const Classes& truth = samples.classes();
  const ClassId unclassified = choose_coding(truth.legend, true).unclassified.value();
  const auto count = [&](std::size_t recipe, std::span<const std::uint32_t> rows, const Scores& scores) {
    Counts fold;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const ClassId predicted = scores.best[i] == math::no_class ? unclassified : truth.legend[scores.best[i]].id;
      ++fold[{truth.legend[truth.indices[rows[i]]].id, predicted}];
    }
    cards[recipe].add_fold(folds.of_sample[rows[0]], rows.size(), fold);
  };
  splits.test(testable, search, count, progress);

  std::vector<Trial> trials(cards.size());
  std::ranges::transform(cards, trials.begin(), &Scorecard::finish);
  return trials;
}

HeldOutScores predict_held_out(const Dataset& samples, const Folds& folds, const Recipe& recipe,
                               const SearchChoice& search, const Progress& progress) {
  const Splits splits(samples, folds, recipe);
  if (!splits.can_train(recipe)) refuse_small_fold();
  HeldOutScores all{Scores(samples.size(), samples.features.rows, false), std::vector<bool>(samples.features.rows)};
  const auto keep = [&](std::size_t /*recipe*/, std::span<const std::uint32_t> rows, const Scores& scores) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      all.is_tested[rows[i]] = true;
      if (!scores.best.empty()) all.scores.best[rows[i]] = scores.best[i];
      for (std::size_t quantity = 0; quantity < scores.values.rows; ++quantity)
        all.scores.values.row(quantity)[rows[i]] = scores.values.row(quantity)[i];
    }
  };
  splits.test({&recipe, 1}, search, keep, progress);
  return all;
}

RegressionScore score_estimates(const Matrix& observations, const Matrix& estimates, int quantity) {
  const auto count = static_cast<double>(observations.rows);
  double sum = 0;
  for (std::size_t row = 0; row < observations.rows; ++row) sum += observations.row(row)[quantity];
  double errors = 0;
  double squared_errors = 0;
  double squared_deviations = 0;
  for (std::size_t row = 0; row < observations.rows; ++row) {
    const double observed = observations.row(row)[quantity];
    const double error = estimates.row(quantity)[row] - observed;
    errors += error;
    squared_errors += error * error;
    squared_deviations += (observed - sum / count) * (observed - sum / count);
  }
  return {std::sqrt(squared_errors / count), errors / count, sum / count,
          squared_deviations > 0 ? std::optional(1 - squared_errors / squared_deviations) : std::nullopt};
}

void refuse_small_fold() {
  throw InputError("a fold has too few samples to train on; give a smaller {}, or smaller windows", option("k"));
}

double cross_validation_seconds(std::span<const Recipe> recipes, const ModelSize& size, int folds, SearchKind search) {
  ModelSize training = size;
  training.samples -= size.samples / folds;
  double seconds = 0;
  for (const RecipeGroup& group : group_recipes(recipes)) {
    const Recipe& recipe = group.recipes.back();
    const Method& method = method_of(recipe);
    const double passes = method.about.searches ? 1 : static_cast<double>(group.recipes.size());
    const double per_sample = passes * method.seconds_per_pixel(recipe, search, training) +
                              seconds_to_copy_value * folds * size.features +
                              seconds_to_count * static_cast<double>(group.recipes.size());
    seconds += folds * method.seconds_to_fit(recipe, training) + per_sample * static_cast<double>(size.samples);
  }
  return seconds;
}

std::size_t cross_validation_bytes(const Recipe& recipe, const ModelSize& size, int folds) {
  const Method& method = method_of(recipe);
  const Recipe whole = method.complete(recipe);
  const MethodMemory memory = method.memory(whole, size);
  // Each sample is in every fold's list of rows, and may be tested: it then has its neighbours and its class.
  const std::size_t per_sample = 2 * folds * sizeof(std::uint32_t) +
                                 (method.fewest_samples(whole) + 2) * sizeof(math::Neighbour) +
                                 blend_bytes_per_pixel(whole, size.classes) + 3 * size.quantities * sizeof(float);
  return 2 * Dataset::bytes_for(size) + size.samples * per_sample + memory.model +
         std::max(fitting_bytes(whole, size), memory.predictor + size.matrix_bytes());
}

std::size_t trial_bytes(const ModelSize& size, std::size_t trials) {
  constexpr std::size_t bytes_per_pair = 64;  // a node of a std::map
  return size.samples * sizeof(int) +
         (trials + 1) * std::min(size.classes * size.classes, size.samples) * bytes_per_pair;
}

}  // namespace geo
