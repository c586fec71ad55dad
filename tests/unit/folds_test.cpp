#include "geo/samples/folds.hpp"

#include <map>
#include <set>

#include "support.hpp"

namespace geo::test {
namespace {

/// A square of 60 × 60 samples in three classes; `feature_of` gives each its feature.
template <class FeatureOf>
Dataset square_of_samples(FeatureOf feature_of) {
  Dataset samples{.features = Matrix(3600, 1), .targets = Classes{.legend = Legend({{1}, {2}, {3}})}};
  for (const Window& pixel : cut({0, 0, 60, 60}, {1, 1})) {
    samples.origins.push_back({pixel.col, pixel.row, feature_of(pixel)});
    samples.classes().indices.push_back(pixel.col / 4 % 3);
  }
  return samples;
}

TEST(Folds, KeepEachFeatureTogetherAndGiveEachFoldEveryClass) {
  const Dataset samples = square_of_samples([](const Window& pixel) { return pixel.col / 4; });
  Warnings warnings;
  const Folds folds = make_folds(samples, {}, warnings);
  std::map<int, std::set<int>> folds_of_feature;
  std::set<std::pair<int, int>> fold_and_class;
  for (std::size_t i = 0; i < samples.origins.size(); ++i) {
    folds_of_feature[samples.origins[i].group].insert(folds.of_sample[i]);
    fold_and_class.emplace(folds.of_sample[i], samples.classes().indices[i]);
  }
  for (const auto& [feature, its_folds] : folds_of_feature) EXPECT_EQ(its_folds.size(), 1U);
  EXPECT_EQ(fold_and_class.size(), 15U);
  EXPECT_TRUE(warnings.texts().empty());
}

TEST(Folds, KeepEachBlockOfARasterTogether) {
  const Dataset samples = square_of_samples([](const Window&) { return -1; });
  Warnings warnings;
  const Folds folds = make_folds(samples, {.count = 4, .block = 15}, warnings);
  for (const Origin& place : samples.origins) {
    EXPECT_EQ(folds.of_sample[place.row * 60 + place.col],
              folds.of_sample[place.row / 15 * 15 * 60 + place.col / 15 * 15]);
  }
  EXPECT_EQ(std::set(folds.of_sample.begin(), folds.of_sample.end()).size(), 4U);
}

TEST(Folds, TrainingSamplesKeepTheirDistanceFromTheTestSamples) {
  std::mt19937 random(1);
  Dataset samples{.features = Matrix(600, 1), .targets = Classes{std::vector<std::uint16_t>(600)}};
  Folds folds{.count = 9, .testable = {true}};
  for (std::size_t i = 0; i < samples.features.rows; ++i) {
    samples.origins.push_back({static_cast<int>(random() % 300), static_cast<int>(random() % 300)});
    folds.of_sample.push_back(static_cast<int>(random() % 9));
  }
  for (const int gap : {0, 2, 7, 14, 20}) {
    const FoldRows rows = rows_of_fold(samples, folds, 0, gap);
    for (std::uint32_t row = 0; row < samples.features.rows; ++row) {
      int nearest = 300;
      for (const std::uint32_t test : rows.test) {
        nearest = std::min(nearest, std::max(std::abs(samples.origins[row].col - samples.origins[test].col),
                                             std::abs(samples.origins[row].row - samples.origins[test].row)));
      }
      const bool trains = std::ranges::count(rows.training, row) > 0;
      EXPECT_TRUE(trains ? gap == 0 || nearest > gap : nearest <= gap + gap / 3);
    }
  }
}

}  // namespace
}  // namespace geo::test
