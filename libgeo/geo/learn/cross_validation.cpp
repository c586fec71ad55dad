#include "geo/learn/cross_validation.hpp"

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
  const Recipe& recipe() const { return trial_.recipe; }

  void add_fold(const Dataset& test, const std::vector<ClassId>& predicted) {
    Counts fold;
    for (std::size_t row = 0; row < predicted.size(); ++row)
      ++fold[{test.classes().legend[test.classes().indices[row]].id, predicted[row]}];
    for (const auto& [pair, count] : fold) trial_.counts[pair] += count;
    std::tie(overall_.emplace_back(), balanced_.emplace_back()) = accuracies_of(fold);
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
  std::vector<Scorecard*> cards;
};

std::vector<RecipeGroup> group_recipes(std::vector<Scorecard>& cards) {
  std::vector<RecipeGroup> groups;
  for (Scorecard& card : cards) {
    const Recipe shared = method_of(card.recipe()).shared_work(card.recipe());
    auto group = std::ranges::find(groups, shared, &RecipeGroup::shared);
    if (group == groups.end()) group = groups.insert(group, {shared});
    group->recipes.push_back(card.recipe());
    group->cards.push_back(&card);
  }
  return groups;
}

}  // namespace

std::vector<Trial> cross_validate(const Dataset& samples, const Folds& folds, std::span<const Recipe> recipes,
                                  const SearchChoice& search, const Progress& progress) {
  std::vector<FoldRows> splits;
  std::size_t fewest = samples.features.rows;
  for (int fold = 0; fold < folds.count; ++fold) {
    FoldRows rows = rows_of_fold(samples, folds, fold, 2 * recipes[0].spatial.halo());
    if (rows.test.empty()) continue;
    fewest = std::min(fewest, rows.training.size());
    splits.push_back(std::move(rows));
  }
  std::vector<Scorecard> cards;
  for (const Recipe& recipe : recipes) {
    if (fewest >= method_of(recipe).fewest_samples(recipe)) cards.emplace_back(recipe);
  }
  const std::vector<RecipeGroup> groups = group_recipes(cards);

  const ClassId unclassified = choose_coding(samples.classes().legend, true).unclassified.value();
  for (std::size_t done = 0; const FoldRows& rows : splits) {
    const Dataset training = select_rows(samples, rows.training);
    const Dataset test = select_rows(samples, rows.test);
    for (const RecipeGroup& group : groups) {
      const auto count = [&](std::size_t index, std::span<const std::uint16_t> best) {
        std::vector<ClassId> predicted(best.size());
        for (std::size_t row = 0; row < best.size(); ++row)
          predicted[row] = best[row] == math::no_class ? unclassified : training.classes().legend[best[row]].id;
        group.cards[index]->add_fold(test, predicted);
      };
      const Progress step = part_of(progress, done++, groups.size() * splits.size());
      method_of(group.shared).test(training, test.features, group.recipes, search, count, step);
      step(1);
    }
  }
  std::vector<Trial> trials(cards.size());
  std::ranges::transform(cards, trials.begin(), &Scorecard::finish);
  return trials;
}

std::vector<std::optional<std::uint16_t>> predict_held_out(const Dataset& samples, const Folds& folds,
                                                           const Recipe& recipe, const SearchChoice& search,
                                                           const Progress& progress) {
  const Method& method = method_of(recipe);
  std::vector<std::optional<std::uint16_t>> classes(samples.features.rows);
  for (int fold = 0; fold < folds.count; ++fold) {
    const FoldRows rows = rows_of_fold(samples, folds, fold, 2 * recipe.spatial.halo());
    if (rows.test.empty()) continue;
    if (rows.training.size() < method.fewest_samples(recipe)) refuse_small_fold();
    const Dataset training = select_rows(samples, rows.training);
    const auto keep = [&](std::size_t /*recipe*/, std::span<const std::uint16_t> best) {
      for (std::size_t i = 0; i < best.size(); ++i)
        classes[rows.test[i]] = best[i] == math::no_class
                                    ? best[i]
                                    : samples.classes().legend.index_of(training.classes().legend[best[i]].id);
    };
    const Progress step = part_of(progress, fold, folds.count);
    method.test(training, select_rows(samples.features, rows.test), {&recipe, 1}, search, keep, step);
    step(1);
  }
  return classes;
}

void refuse_small_fold() {
  throw InputError("a fold has too few samples to train on; give a smaller -k, or smaller windows");
}

double cross_validation_seconds(std::span<const Recipe> recipes, const ModelSize& size, int folds, SearchKind search) {
  const ModelSize training{size.samples - size.samples / folds, size.features, size.classes};
  std::vector<Scorecard> cards(recipes.begin(), recipes.end());
  double seconds = 0;
  for (const RecipeGroup& group : group_recipes(cards)) {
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
  const MethodMemory own = method.memory(whole, size);
  // Each sample is in every fold's list of rows, and may be tested: it then has its neighbours and its class.
  const std::size_t per_sample = 2 * folds * sizeof(std::uint32_t) +
                                 (method.fewest_samples(whole) + 2) * sizeof(math::Neighbour) +
                                 blend_bytes_per_pixel(whole, size.classes);
  return 2 * Dataset::bytes_for(size) + size.samples * per_sample + own.model +
         std::max(fitting_bytes(whole, size), own.predictor + size.matrix_bytes());
}

std::size_t trial_bytes(const ModelSize& size, std::size_t trials) {
  constexpr std::size_t bytes_per_pair = 64;  // a node of a std::map
  return size.samples * sizeof(int) +
         (trials + 1) * std::min(size.classes * size.classes, size.samples) * bytes_per_pair;
}

}  // namespace geo
