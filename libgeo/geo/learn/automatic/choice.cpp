#include "geo/learn/automatic/choice.hpp"

#include <cmath>
#include <numeric>

#include "geo/learn/methods.hpp"
#include "geo/learn/methods/common/quantity_scale.hpp"
#include "geo/learn/validation/cross_validation.hpp"
#include "geo/search/choice.hpp"

namespace geo::automatic {
namespace {

constexpr double most_core_seconds = 60;
/// In accuracy, or in the share of the variance that is explained.
constexpr double least_gain = 0.005;

/// None if the samples have no groups to hold out, or too few.
std::optional<Folds> spatial_folds(const Dataset& samples, std::uint64_t seed) try {
  constexpr int fewest_folds = 3;
  constexpr std::size_t fewest_samples = 30;  // to train a fold on
  Warnings unheard;
  Folds folds = make_folds(samples, {.seed = seed}, unheard);
  const bool are_rows_alone = samples.from_tables && !samples.quantities() && folds.groups == samples.features.rows;
  if (are_rows_alone || folds.count < fewest_folds) return std::nullopt;
  for (int fold = 0; fold < folds.count; ++fold) {
    if (samples.features.rows - std::ranges::count(folds.of_sample, fold) < fewest_samples) return std::nullopt;
  }
  return folds;
} catch (const InputError&) {
  return std::nullopt;
}

ModelSize size_for(const Recipe& recipe, const Recipe& plain, ModelSize size) {
  size.features *= 1 + 2 * static_cast<int>(recipe.spatial.context.size() - plain.spatial.context.size());
  return size;
}

/// For each fold, the share of its samples that are wrong, or their mean squared error in standard deviations.
std::vector<double> losses_of(const HeldOutScores& tested, const Dataset& samples, const Folds& folds) {
  std::optional<StandardQuantities> measured;
  if (samples.quantities()) measured.emplace(*samples.quantities());
  const auto loss_of = [&](std::size_t row) -> double {
    if (!measured) return tested.scores.best[row] == samples.classes().indices[row] ? 0 : 1;
    double squares = 0;
    for (std::size_t quantity = 0; quantity < measured->means.size(); ++quantity) {
      const double error = tested.scores.values.row(quantity)[row] - samples.quantities()->values.row(row)[quantity];
      if (error != 0) squares += std::pow(error / measured->deviations[quantity], 2);
    }
    return squares / static_cast<double>(measured->means.size());
  };
  std::map<int, std::pair<double, double>> sums;  // of the losses, and of 1
  for (std::size_t row = 0; row < samples.features.rows; ++row) {
    if (!tested.is_tested[row]) continue;
    sums[folds.of_sample[row]].first += loss_of(row);
    ++sums[folds.of_sample[row]].second;
  }
  std::vector<double> losses;
  losses.reserve(sums.size());
  for (const auto& [fold, sum] : sums) losses.push_back(sum.first / sum.second);
  return losses;
}

/// The mean gain over the folds, less twice its standard error. Folds are noisy, and the rules are seldom far wrong.
double sure_gain(const std::vector<double>& before, const std::vector<double>& after) {
  const auto count = static_cast<double>(before.size());
  const double mean = (std::reduce(before.begin(), before.end()) - std::reduce(after.begin(), after.end())) / count;
  double squares = 0;
  for (std::size_t fold = 0; fold < before.size(); ++fold) squares += std::pow(before[fold] - after[fold] - mean, 2);
  return mean - 2 * std::sqrt(squares / (count - 1) / count);
}

}  // namespace

Recipe best_of(const std::vector<Recipe>& recipes, const Dataset& samples, const SampleReader& read, const Task& task) {
  const std::optional<Folds> folds = spatial_folds(samples, recipes[0].seed);
  if (!folds) return recipes[0];

  std::vector<Recipe> cheap;
  double seconds = 0;
  const Recipe plain = std::ranges::min(recipes, {}, [](const Recipe& recipe) { return recipe.spatial.halo(); });
  for (const Recipe& recipe : recipes) {
    const ModelSize size = size_for(recipe, plain, samples.size());
    cheap.push_back(method_of(recipe).complete(recipe, size));
    const SearchKind search = choose_search({}, size.samples, size.features);
    seconds += cross_validation_seconds({&cheap.back(), 1}, size, folds->count, search);
    if (seconds > most_core_seconds) cheap.pop_back();
  }
  if (cheap.size() < 2) return recipes[0];

  std::vector<std::vector<double>> losses;
  for (Recipe& recipe : cheap) {
    const Dataset& filtered = read(recipe);
    recipe.spatial = {};  // or wide context would lose more samples to the gap between the folds, and so the contest
    const SearchChoice search{&task.device_for(0),
                              choose_search({}, filtered.features.rows, filtered.features.columns)};
    const Progress progress = part_of(task.progress, losses.size(), cheap.size());
    losses.push_back(losses_of(predict_held_out(filtered, *folds, recipe, search, progress), filtered, *folds));
  }
  const auto best = std::ranges::max_element(losses, {}, [&](const auto& own) { return sure_gain(losses[0], own); });
  return sure_gain(losses[0], *best) >= least_gain ? recipes[best - losses.begin()] : recipes[0];
}

Recipe choose(const Recipe& asked, const Dataset& samples, const Task& task) {
  const auto as_they_are = [&](const Recipe& /*recipe*/) -> const Dataset& { return samples; };
  return best_of(likely_recipes(asked, samples, nullptr), samples, as_they_are, task);
}

}  // namespace geo::automatic
