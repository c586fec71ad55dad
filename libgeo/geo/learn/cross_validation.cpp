#include "geo/learn/cross_validation.hpp"

#include <numeric>

#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/learn/train.hpp"

namespace geo {
namespace {

/// Those of `rows`, with a legend of their own classes.
Samples select(const Samples& samples, const std::vector<std::uint32_t>& rows) {
  Samples part{.values = Matrix(rows.size(), samples.values.columns)};
  std::vector<bool> present(samples.legend.size());
  for (const std::uint32_t row : rows) present[samples.classes[row]] = true;
  std::vector<std::uint16_t> renumbered(present.size());
  for (std::size_t index = 0; index < present.size(); ++index) {
    renumbered[index] = part.legend.size();
    if (present[index]) part.legend.set(samples.legend[index]);
  }
  for (const std::uint32_t row : rows) {
    std::copy_n(samples.values.row(row), samples.values.columns, part.values.row(part.classes.size()));
    part.classes.push_back(renumbered[samples.classes[row]]);
  }
  return part;
}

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

  void add_fold(const Samples& test, const std::vector<ClassId>& predicted) {
    Counts fold;
    for (std::size_t row = 0; row < predicted.size(); ++row)
      ++fold[{test.legend[test.classes[row]].id, predicted[row]}];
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

/// `cards` differ only in k and weights.
void test_votes(const Samples& training, const Samples& test, const std::vector<Scorecard*>& cards,
                const SearchChoice& search) {
  const Recipe& widest = std::ranges::max(cards, {}, [](const Scorecard* card) { return card->recipe().k; })->recipe();
  const Scaling scaling = fit_scaling(training.values, training.classes, widest.scale);
  const auto nearest = search.make_search(scaling.apply(training.values), widest.metric, widest.k)
                           ->neighbours(scaling.apply(test.values));
  parallel_each(cards.size(), [&](std::size_t index) {
    const Recipe& recipe = cards[index]->recipe();
    const math::VoteRule rule{recipe.k, recipe.metric, recipe.weights, training.classes.data()};
    std::vector<ClassId> predicted(test.classes.size());
    math::Neighbour keys[limits::neighbours];
    for (std::size_t row = 0; row < predicted.size(); ++row) {
      std::copy_n(&nearest[row * widest.k], rule.k, keys);
      predicted[row] = training.legend[math::vote(rule, &keys[0], [](std::uint32_t, float) {}).winner].id;
    }
    cards[index]->add_fold(test, predicted);
  });
}

/// Classifies the test samples as if they were one row of a scene.
void test_model(const Samples& training, const Samples& test, Scorecard& card, ClassId unclassified,
                const SearchChoice& search) {
  Recipe recipe = card.recipe();
  recipe.spatial = {};
  Warnings unheard;
  Model model = fit_model(training, recipe, unheard);
  model.bands.resize(test.values.columns);
  const Classification job{&model, model.inputs()};
  Tile row({0, 0, static_cast<int>(test.values.rows), 1}, types_of(job.scene_bands));
  std::ranges::fill(row.valid, 1);
  for (std::size_t i = 0; i < test.values.rows; ++i) {
    for (int band = 0; band < test.values.columns; ++band) row.bands[band].as<float>()[i] = test.values.row(i)[band];
  }
  const Tile map = search.backend->make_kernel(job)->run(row, row.window);
  std::vector<ClassId> predicted(test.values.rows);
  for (std::size_t i = 0; i < predicted.size(); ++i) {
    const auto id = static_cast<ClassId>(map.bands[0].at(i));
    predicted[i] = model.legend.find(id) ? id : unclassified;
  }
  card.add_fold(test, predicted);
}

}  // namespace

std::vector<Trial> cross_validate(const Samples& samples, const Folds& folds, std::span<const Recipe> recipes,
                                  const SearchChoice& search, const std::function<void(double)>& progress) {
  std::vector<FoldRows> splits;
  std::size_t fewest = samples.values.rows;
  for (int fold = 0; fold < folds.count; ++fold) {
    FoldRows rows = rows_of_fold(samples, folds, fold, 2 * recipes[0].spatial.halo());
    if (rows.test.empty()) continue;
    fewest = std::min(fewest, rows.training.size());
    splits.push_back(std::move(rows));
  }
  std::vector<Scorecard> cards;
  for (const Recipe& recipe : recipes) {
    if (fewest >= static_cast<std::size_t>(method_of(recipe).searches ? recipe.k : 1)) cards.emplace_back(recipe);
  }
  std::map<std::pair<ScaleKind, math::Metric>, std::vector<Scorecard*>> searches;
  std::vector<Scorecard*> others;
  for (Scorecard& card : cards) {
    const Recipe& recipe = card.recipe();
    (method_of(recipe).searches ? searches[{recipe.scale, recipe.metric}] : others).push_back(&card);
  }

  const ClassId unclassified = choose_coding(samples.legend, true).unclassified.value();
  const auto steps = static_cast<double>((searches.size() + others.size()) * splits.size());
  for (double done = 0; const FoldRows& rows : splits) {
    const Samples training = select(samples, rows.training);
    const Samples test = select(samples, rows.test);
    for (const auto& [space, sharing] : searches) {
      test_votes(training, test, sharing, search);
      progress(++done / steps);
    }
    for (Scorecard* card : others) {
      test_model(training, test, *card, unclassified, search);
      progress(++done / steps);
    }
  }
  std::vector<Trial> trials(cards.size());
  std::ranges::transform(cards, trials.begin(), &Scorecard::finish);
  return trials;
}

}  // namespace geo
