#include <set>

#include "geo/samples/folds.hpp"
#include "geo/samples/gather.hpp"
#include "support.hpp"

namespace geo::test {
namespace {

/// A row of samples whose one value is their column, with each class in two groups.
Dataset row_of_samples(const std::string& name, const Legend& legend) {
  const int count = 2 * static_cast<int>(legend.size());
  Dataset samples{.features = Matrix(count, 1), .targets = Classes{.legend = legend}, .sources = {{name}}};
  samples.classes().labelled.assign(legend.size(), 2);
  for (int col = 0; col < count; ++col) {
    samples.features.row(col)[0] = static_cast<float>(col);
    samples.classes().indices.push_back(col / 2);
    samples.origins.push_back({col, 0, col});
  }
  return samples;
}

TEST(Samples, PoolingMatchesClassesByIdOrNameAndKeepsGroupsApart) {
  const Dataset named = row_of_samples("a", Legend({{1, "Forest", {}, true}, {2, "water", {}, true}}));
  const Dataset numbered = row_of_samples("b", Legend({{1, "Water"}, {7, "Town"}}));
  const Dataset all = pool({named, numbered});

  std::vector<std::string> labels;
  std::set<int> groups;
  for (std::size_t row = 0; row < all.features.rows; ++row) {
    labels.push_back(all.sources[all.origins[row].source].name +
                     all.classes().legend[all.classes().indices[row]].label());
    groups.insert(all.origins[row].group);
    EXPECT_EQ(all.features.row(row)[0], all.origins[row].col);
  }
  EXPECT_EQ(labels,
            (std::vector<std::string>{"aForest", "aForest", "aWater", "aWater", "bWater", "bWater", "bTown", "bTown"}));
  EXPECT_EQ(groups.size(), 8U);
  EXPECT_EQ(all.classes().labelled, (std::vector<std::uint64_t>{4, 2, 2}));
}

TEST(Samples, TheSamePixelOfAnotherSourceIsNoNeighbour) {
  const Dataset one = row_of_samples("a", Legend({{1}, {2}}));
  const Dataset all = pool({one, one});
  const Folds folds{.count = 2, .of_sample = {0, 0, 0, 0, 1, 1, 1, 1}, .testable = {true, true}};
  EXPECT_EQ(rows_of_fold(all, folds, 0, 10).training.size(), 4U);
  Warnings warnings;
  EXPECT_EQ(make_folds(all, {.count = 2, .block = 100}, warnings).groups, 2U);
}

TEST(Samples, TheDrawDoesNotDependOnTheWindows) {
  const MemorySource scene(random_tile({700, 600}, {30, PixelType::uint16}, 1000, 7, 1));
  const Dataset whole = draw_pixels(scene, {.most = 500});
  const Dataset pieces = draw_pixels(scene, {.most = 500, .budget = make_budget(2, 6, {})});
  EXPECT_EQ(pieces.features.values, whole.features.values);
  for (std::size_t row = 0; row < pieces.features.rows; ++row) {
    const std::size_t pixel = scene.whole().window.offset(pieces.origins[row].col, pieces.origins[row].row);
    EXPECT_EQ(pieces.features.row(row)[29], scene.whole().bands[29].at(pixel));
  }
}

}  // namespace
}  // namespace geo::test
