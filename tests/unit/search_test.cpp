#include "geo/search/cpu_search.hpp"

#include <atomic>
#include <functional>

#include "geo/search/screen_index.hpp"
#include "geo/search/tree.hpp"
#include "support.hpp"

namespace geo::test {
namespace {

using math::Metric;
using Draw = std::function<float(std::mt19937&)>;

Draw whole_numbers(unsigned levels, float base = 0) {
  return [=](std::mt19937& random) { return base + static_cast<float>(random() % levels); };
}

Draw normal(float mean, float deviation) {
  return [=](std::mt19937& random) { return std::normal_distribution(mean, deviation)(random); };
}

Matrix random_matrix(std::size_t rows, int columns, const Draw& draw, unsigned seed) {
  std::mt19937 random(seed);
  Matrix matrix(rows, columns);
  for (float& value : matrix.values) value = draw(random);
  return matrix;
}

/// Each row is one of `centres`, plus noise.
Matrix scattered(std::size_t rows, const Matrix& centres, const Draw& noise, unsigned seed) {
  Matrix matrix = random_matrix(rows, centres.columns, noise, seed);
  for (std::size_t row = 0; row < rows; ++row) {
    for (int i = 0; i < centres.columns; ++i) matrix.row(row)[i] += centres.row(row % centres.rows)[i];
  }
  return matrix;
}

/// Sorts all the samples for each pixel.
Buffer<math::Neighbour> obvious_neighbours(const Matrix& samples, const Matrix& pixels, Metric metric, int k) {
  Buffer<math::Neighbour> keys(pixels.rows * k);
  for (std::size_t pixel = 0; pixel < pixels.rows; ++pixel) {
    std::vector<std::pair<float, std::uint32_t>> all;
    for (std::uint32_t sample = 0; sample < samples.rows; ++sample) {
      float sum = 0;
      for (int i = 0; i < samples.columns; ++i) {
        const float difference = pixels.row(pixel)[i] - samples.row(sample)[i];
        sum += metric == Metric::manhattan ? std::abs(difference) : difference * difference;
      }
      all.emplace_back(sum, sample);
    }
    std::partial_sort(all.begin(), all.begin() + k, all.end());
    for (int i = 0; i < k; ++i) keys[pixel * k + i] = math::neighbour_key(all[i].first, all[i].second);
  }
  return keys;
}

class Search : public OnEachDevice {
 protected:
  void expect_exact(const Matrix& samples, const Matrix& pixels, int k) {
    for (const Metric metric : {Metric::manhattan, Metric::euclidean}) {
      const auto expected = obvious_neighbours(samples, pixels, metric, k);
      for (const SearchKind kind : {SearchKind::packets, SearchKind::screened, SearchKind::brute, SearchKind::kdtree}) {
        if (on_gpu() && kind == SearchKind::kdtree) continue;
        EXPECT_TRUE(backend().make_search(samples, {kind, metric, k})->neighbours(pixels) == expected)
            << samples.rows << " samples, " << samples.columns << " features, k " << k << ", metric "
            << static_cast<int>(metric) << ", search " << static_cast<int>(kind);
      }
    }
  }

  /// Makes sure too that the screened search does not hand the whole problem to the tree.
  void expect_exactly_screened(const Matrix& samples, const Matrix& pixels, int k) {
    for (const Metric metric : {Metric::manhattan, Metric::euclidean})
      EXPECT_FALSE(build_screen_index(samples, metric, k, math::CodeLayout::single).is_coarse());
    expect_exact(samples, pixels, k);
  }

  void expect_exact(std::size_t samples, int features, int k, const Draw& draw) {
    expect_exact(random_matrix(samples, features, draw, 1), random_matrix(131, features, draw, 2), k);
  }
};

TEST_P(Search, IsExactForEveryNumberOfFeatures) {
  for (const int features : {1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 13, 16, 17, 35, 36, 37, 200})
    expect_exact(700, features, 7, normal(0, 1));
  expect_exact(100, 1024, 3, normal(0, 1));
}

TEST_P(Search, IsExactForEveryK) {
  for (const int k : {1, 2, 3, 15, 16, 31, 32, 33, 64, 65, 255}) expect_exact(900, 7, k, whole_numbers(12));
  expect_exact(900, 40, 255, whole_numbers(3));
}

TEST_P(Search, IsExactWhenEverySampleIsANeighbour) {
  for (const int samples : {1, 2, 23, 24, 25, 32, 33, 255}) expect_exact(samples, 4, samples, whole_numbers(3));
}

TEST_P(Search, BreaksTiesBySampleIndex) {
  for (const unsigned levels : {1, 2, 4}) expect_exact(3000, 3, 9, whole_numbers(levels));
}

TEST_P(Search, TellsApartLargeValuesThatDifferLittle) {
  expect_exact(2000, 6, 5, whole_numbers(6, 30000));
  expect_exact(2000, 6, 5, whole_numbers(4, -16'000'000));
  expect_exact(2000, 13, 5, normal(1e6F, 0.2F));
}

TEST_P(Search, IsExactAtTheEndsOfTheFloatRange) {
  expect_exact(500, 5, 4, normal(0, 1e-22F));
  expect_exact(500, 5, 4, normal(0, 1e-41F));
  expect_exact(500, 5, 4, normal(0, 1e15F));
}

TEST_P(Search, IsExactFarFromEverySample) {
  expect_exact(random_matrix(3000, 7, normal(0, 1), 1), random_matrix(100, 7, normal(1e7F, 3), 2), 15);
  expect_exact(random_matrix(3000, 7, normal(1e7F, 3), 1), random_matrix(100, 7, normal(0, 1), 2), 15);
}

TEST_P(Search, IsExactOnRandomProblems) {
  std::mt19937 random(7);
  for (int round = 0; round < 20; ++round) {
    const std::size_t samples = 40 + random() % 5000;
    const auto features = static_cast<int>(1 + random() % 14);
    const auto k = static_cast<int>(1 + random() % 40);
    expect_exact(samples, features, k, round % 2 == 0 ? normal(50, 20) : whole_numbers(2 + random() % 30));
  }
}

TEST_P(Search, ScreensAnyNumberOfFeaturesForAnyK) {
  for (const auto& [features, k] :
       {std::pair{17, 1}, {18, 255}, {35, 15}, {64, 33}, {138, 2}, {1023, 15}, {1024, 255}}) {
    const Matrix centres = random_matrix(12, features, normal(0, 1), 3);
    const std::size_t samples = features > 1000 ? 300 : 2500;
    expect_exactly_screened(scattered(samples, centres, normal(0, 0.4F), 1), scattered(70, centres, normal(0, 0.4F), 2),
                            k);
  }
}

TEST_P(Search, IsExactWithOutlinesOfFeaturesThatGoTogether) {
  for (const int features : {48, 61, 138}) {
    // Each feature follows one of six causes, or opposes it. Some pixels lie beyond the samples.
    const auto following_causes = [&](std::size_t rows, float deviation, unsigned seed) {
      const Matrix causes = random_matrix(rows, 6, normal(0, deviation), seed);
      Matrix values = random_matrix(rows, features, normal(0, 0.05F), seed + 1);
      for (std::size_t row = 0; row < rows; ++row) {
        for (int i = 0; i < features; ++i) values.row(row)[i] += causes.row(row)[i % 6] * (i % 5 == 0 ? -1.0F : 1.0F);
      }
      return values;
    };
    const Matrix samples = following_causes(4001, 1, 1);
    EXPECT_FALSE(build_screen_index(samples, Metric::manhattan, 15, math::CodeLayout::single).groups.empty());
    expect_exactly_screened(samples, following_causes(300, 1.3F, 3), 15);
  }
}

TEST_P(Search, ScreensTiesDuplicatesAndLargeValues) {
  expect_exactly_screened(random_matrix(3000, 20, whole_numbers(2), 1), random_matrix(70, 20, whole_numbers(2), 2), 15);
  const Matrix distinct = random_matrix(400, 24, whole_numbers(900, 30000), 3);
  for (const int k : {1, 4, 9})
    expect_exactly_screened(scattered(2000, distinct, whole_numbers(1), 1),
                            scattered(70, distinct, whole_numbers(2), 2), k);
}

TEST_P(Search, ScreensConstantFeaturesAndFarOutliers) {
  Matrix samples = random_matrix(3000, 30, normal(0, 1), 1);
  Matrix pixels = random_matrix(200, 30, normal(0, 1), 2);
  for (std::size_t row = 0; row < samples.rows; ++row) samples.row(row)[7] = 5;
  const float outliers[] = {6, -9, 40, 1e4F, -1e15F};
  for (std::size_t i = 0; i < 100; ++i) {
    samples.row(i * 30)[i % 30] = outliers[i % 5];
    std::fill_n(pixels.row(i) + i % 30, i % 30 == 0 ? 30 : 1, outliers[i % 7 % 5]);
  }
  for (const int k : {1, 15}) expect_exactly_screened(samples, pixels, k);
}

/// A third of the samples share one code, which fills the lists of the pixels among them again and again.
TEST_P(Search, ScreensACrowdThatOverflowsTheLists) {
  for (const std::size_t crowd : {600, 2000}) {
    Matrix samples = random_matrix(3 * crowd, 20, normal(0, 1), 1);
    Matrix pixels = random_matrix(70, 20, normal(0, 1), 2);
    for (std::size_t i = 0; i < crowd * 20; ++i) samples.values[i] *= 1e-4F;
    for (std::size_t i = 0; i < pixels.values.size() / 2; ++i) pixels.values[i] *= 1e-4F;
    expect_exactly_screened(samples, pixels, 5);
  }
}

/// The worst case for the bounds. Pixels lie a float's step to either side of the edge between two codes, and the
/// samples near them lie likewise, so that rounding hides the nearest ones and flatters their rivals.
TEST_P(Search, ScreensPairsThatDifferByOneRoundingStep) {
  std::mt19937 random(11);
  for (int round = 0; round < 12; ++round) {
    const auto features = static_cast<int>(17 + random() % 50);
    const auto k = static_cast<int>(1 + random() % 6);
    // Enough values are 0 and 255 for a step to be 1.
    Matrix samples = random_matrix(1500, features, whole_numbers(256), random());
    std::fill(samples.row(0), samples.row(4), 0);
    std::fill(samples.row(4), samples.row(8), 255);
    Matrix pixels = random_matrix(40, features, whole_numbers(240, 8.5F), random());
    const auto nudged = [](float value, float direction) { return std::nextafter(value, direction * HUGE_VALF); };
    for (std::size_t pixel = 0; pixel < pixels.rows; ++pixel) {
      for (int i = 0; i < features; ++i) {
        const float edge = pixels.row(pixel)[i];
        const float side = random() % 2 == 0 ? 1 : -1;
        const auto apart = static_cast<float>((pixel + i) % 3 == 0 ? pixel % 4 : 0);
        pixels.row(pixel)[i] = nudged(edge, side);
        for (std::size_t rival = 0; rival < 16; ++rival) {
          const bool hidden = rival % 2 == 0;
          const float place = hidden ? edge - side * apart : edge + side * (apart + (random() % 8 < rival / 2 ? 1 : 0));
          samples.row(8 + pixel * 16 + rival)[i] = nudged(place, hidden || place != edge ? -side : side);
        }
      }
    }
    expect_exactly_screened(samples, pixels, k);
  }
}

TEST_P(Search, IsExactAtTheEdgesOfSixteenBitCodes) {
  std::mt19937 random(5);
  for (const int features : {3, 4, 6, 7, 10, 13, 16}) {
    // Many samples in each step of the codes, and pixels up to and beyond the end of their range.
    const Matrix centres = random_matrix(300, features, whole_numbers(1000), random());
    Matrix pixels = scattered(320, centres, normal(0, 0.2F), random());
    for (std::size_t row = 200; row < pixels.rows; ++row) pixels.row(row)[row % features] += 4.0F * (row - 200);
    expect_exact(scattered(3000, centres, normal(0, 0.2F), random()), pixels, 4);
  }
}

TEST_P(Search, FindsTheSameWinnersWhenItStopsEarly) {
  if (on_gpu()) GTEST_SKIP() << "it never does";
  std::mt19937 random(3);
  for (const int k : {1, 2, 6, 15, 70}) {
    const Matrix samples = random_matrix(4000, 4, k == 6 ? whole_numbers(12) : normal(6, 3), random());
    const Matrix pixels = random_matrix(1500, 4, k == 6 ? whole_numbers(12) : normal(6, 3), random());
    std::vector<std::uint16_t> classes(samples.rows);  // three slabs, and a few strays
    for (std::size_t row = 0; row < samples.rows; ++row)
      classes[row] = random() % 100 == 0 ? random() % 3 : (samples.row(row)[0] > 3) + (samples.row(row)[0] > 8);
    for (const auto& [metric, weights] :
         {std::pair{Metric::manhattan, math::Weights::distance}, {Metric::euclidean, math::Weights::uniform}}) {
      const math::VoteRule rule{k, metric, weights, classes.data()};
      const auto winner = [&](math::Neighbour* keys) {
        return math::vote(rule, keys, [](std::uint32_t, float) {}).winner;
      };
      auto nearest = obvious_neighbours(samples, pixels, metric, k);
      std::atomic<int> stopped_early = 0;
      cpu::make_search(samples, {SearchKind::packets, metric, k})
          ->find_winners(pixels, nullptr, rule, [&](std::size_t row, math::Neighbour* keys) {
            if (!std::equal(keys, keys + k, &nearest[row * k])) ++stopped_early;
            EXPECT_EQ(winner(keys), winner(&nearest[row * k]));
          });
      EXPECT_GT(stopped_early, 0) << k;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Search, all_devices(), device_suffix);

TEST(Tree, KeepsOnlyTheFirstKCopiesOfASample) {
  Matrix samples(7, 1);
  std::ranges::copy(std::vector<float>{5, 5, 1, 5, 1, 1, 2}, samples.values.begin());
  EXPECT_EQ(eligible_samples(samples, 2), (std::vector<std::uint32_t>{0, 1, 2, 4, 6}));
}

TEST(ScreenIndex, IsCoarseWhenOneFeatureOutweighsTheRest) {
  Matrix samples = random_matrix(3000, 20, normal(0, 1), 1);
  for (std::size_t row = 0; row < samples.rows; ++row) samples.row(row)[3] *= 1000;
  EXPECT_TRUE(build_screen_index(samples, Metric::manhattan, 5, math::CodeLayout::single).is_coarse());
}

}  // namespace
}  // namespace geo::test
