#include "geo/learn/cross_validation.hpp"

#include <numeric>

#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"

namespace geo {
namespace {

/// The samples on one side of a fold.
struct Part {
  Matrix values;
  std::vector<std::uint16_t> classes;
};

template <class Belongs>
Part select(const Samples& samples, Belongs belongs) {
  Part part{Matrix(samples.values.rows, samples.values.columns)};
  for (std::size_t row = 0; row < samples.values.rows; ++row) {
    if (!belongs(row)) continue;
    std::copy_n(samples.values.row(row), samples.values.columns, part.values.row(part.classes.size()));
    part.classes.push_back(samples.classes[row]);
  }
  part.values.rows = part.classes.size();
  return part;
}

double mean_of(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double deviation_of(std::vector<double> values) {
  const double mean = mean_of(values);
  for (double& value : values) value = (value - mean) * (value - mean);
  return std::sqrt(mean_of(values));
}

/// For each class, how many samples were tested and how many came out right.
struct Results {
  std::map<int, std::pair<double, double>> classes;

  void add(int truth, int predicted) {
    auto& [tested, right] = classes[truth];
    ++tested;
    right += predicted == truth ? 1 : 0;
  }
  double overall() const {
    std::pair<double, double> sum;
    for (const auto& [index, counts] : classes) sum = {sum.first + counts.first, sum.second + counts.second};
    return sum.second / sum.first;
  }
  double balanced() const {
    double sum = 0;
    for (const auto& [index, counts] : classes) sum += counts.second / counts.first;
    return sum / static_cast<double>(classes.size());
  }
};

class Scorecard {
 public:
  explicit Scorecard(const Recipe& recipe) : trial_{recipe} {}

  const Recipe& recipe() const { return trial_.recipe; }

  /// `nearest` has `stride` keys for each test sample.
  void add_fold(const Legend& legend, const Part& training, const Part& test, const Buffer<math::Neighbour>& nearest,
                int stride) {
    const math::Ballot ballot{recipe().k, recipe().metric, recipe().weights, training.classes.data()};
    std::vector<std::uint16_t> predicted(test.classes.size());
    parallel_ranges(predicted.size(), 1024, [&](std::size_t begin, std::size_t end) {
      math::Neighbour keys[limits::neighbours];
      for (std::size_t row = begin; row < end; ++row) {
        std::copy_n(&nearest[row * stride], ballot.k, keys);
        predicted[row] = math::vote(ballot, &keys[0], [](std::uint32_t, float) {}).winner;
      }
    });
    Results fold;
    for (std::size_t row = 0; row < predicted.size(); ++row) {
      ++trial_.counts[{legend[test.classes[row]].id, legend[predicted[row]].id}];
      fold.add(test.classes[row], predicted[row]);
      all_.add(test.classes[row], predicted[row]);
    }
    overall_.push_back(fold.overall());
    balanced_.push_back(fold.balanced());
  }

  Trial finish() {
    trial_.overall = {all_.overall(), deviation_of(overall_)};
    trial_.balanced = {all_.balanced(), deviation_of(balanced_)};
    return std::move(trial_);
  }

 private:
  Trial trial_;
  Results all_;
  std::vector<double> overall_;
  std::vector<double> balanced_;
};

}  // namespace

std::vector<Trial> cross_validate(const Samples& samples, const Folds& folds, std::span<const Recipe> recipes,
                                  const SearchMaker& make_search, const std::function<void(double)>& progress) {
  std::vector<std::size_t> held_out(folds.count);
  for (const int fold : folds.of_sample) ++held_out[fold];
  const std::size_t fewest = samples.values.rows - std::ranges::max(held_out);
  std::vector<Scorecard> cards;
  std::map<std::pair<ScaleKind, math::Metric>, int> searches;  // the largest k of each
  for (const Recipe& recipe : recipes) {
    if (static_cast<std::size_t>(recipe.k) > fewest) continue;
    cards.emplace_back(recipe);
    int& k = searches[{recipe.scale, recipe.metric}];
    k = std::max(k, recipe.k);
  }
  if (cards.empty())
    throw InputError("a fold has only {} samples to train on, fewer than k; give a smaller -k", fewest);

  double done = 0;
  for (int fold = 0; fold < folds.count; ++fold) {
    const Part training = select(samples, [&](std::size_t row) { return folds.of_sample[row] != fold; });
    const Part test = select(
        samples, [&](std::size_t row) { return folds.of_sample[row] == fold && folds.testable[samples.classes[row]]; });
    for (const auto& [space, k] : searches) {
      if (test.classes.empty()) break;
      const Scaling scaling = fit_scaling(training.values, space.first);
      const auto nearest =
          make_search(scaling.apply(training.values), space.second, k)->neighbours(scaling.apply(test.values));
      for (Scorecard& card : cards) {
        if (std::pair(card.recipe().scale, card.recipe().metric) == space)
          card.add_fold(samples.legend, training, test, nearest, k);
      }
      progress(++done / static_cast<double>(searches.size() * folds.count));
    }
  }
  std::vector<Trial> trials(cards.size());
  std::ranges::transform(cards, trials.begin(), &Scorecard::finish);
  return trials;
}

}  // namespace geo
