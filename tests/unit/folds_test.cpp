#include "geo/learn/folds.hpp"

#include <map>
#include <set>

#include "support.hpp"

namespace geo::test {
namespace {

/// A square of 60 × 60 samples in three classes; `feature_of` gives each its feature.
template <class FeatureOf>
Samples square_of_samples(FeatureOf feature_of) {
  Samples samples{.values = Matrix(3600, 1), .legend = Legend({{1}, {2}, {3}})};
  for (const Window& pixel : cut({0, 0, 60, 60}, {1, 1})) {
    samples.places.push_back({pixel.col, pixel.row, feature_of(pixel)});
    samples.classes.push_back(pixel.col / 4 % 3);
  }
  return samples;
}

TEST(Folds, KeepEachFeatureTogetherAndGiveEachFoldEveryClass) {
  const Samples samples = square_of_samples([](const Window& pixel) { return pixel.col / 4; });
  Warnings warnings;
  const Folds folds = make_folds(samples, {}, warnings);
  std::map<int, std::set<int>> folds_of_feature;
  std::set<std::pair<int, int>> fold_and_class;
  for (std::size_t i = 0; i < samples.places.size(); ++i) {
    folds_of_feature[samples.places[i].feature].insert(folds.of_sample[i]);
    fold_and_class.emplace(folds.of_sample[i], samples.classes[i]);
  }
  for (const auto& [feature, its_folds] : folds_of_feature) EXPECT_EQ(its_folds.size(), 1U);
  EXPECT_EQ(fold_and_class.size(), 15U);
  EXPECT_TRUE(warnings.texts().empty());
}

TEST(Folds, KeepEachBlockOfARasterTogether) {
  const Samples samples = square_of_samples([](const Window&) { return -1; });
  Warnings warnings;
  const Folds folds = make_folds(samples, {.count = 4, .block = 15}, warnings);
  for (const SamplePlace& place : samples.places) {
    EXPECT_EQ(folds.of_sample[place.row * 60 + place.col],
              folds.of_sample[place.row / 15 * 15 * 60 + place.col / 15 * 15]);
  }
  EXPECT_EQ(std::set(folds.of_sample.begin(), folds.of_sample.end()).size(), 4U);
}

}  // namespace
}  // namespace geo::test
