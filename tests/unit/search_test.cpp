#include "geo/search/cpu_search.hpp"

#include <functional>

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
      for (const SearchKind kind : {SearchKind::packets, SearchKind::brute, SearchKind::kdtree}) {
        if (on_gpu() && kind == SearchKind::kdtree) continue;
        EXPECT_TRUE(backend().make_search(samples, {kind, metric, k})->neighbours(pixels) == expected)
            << samples.rows << " samples, " << samples.columns << " features, k " << k << ", metric "
            << static_cast<int>(metric) << ", search " << static_cast<int>(kind);
      }
    }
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

INSTANTIATE_TEST_SUITE_P(, Search, all_devices(), device_suffix);

TEST(Tree, KeepsOnlyTheFirstKCopiesOfASample) {
  Matrix samples(7, 1);
  std::ranges::copy(std::vector<float>{5, 5, 1, 5, 1, 1, 2}, samples.values.begin());
  EXPECT_EQ(eligible_samples(samples, 2), (std::vector<std::uint32_t>{0, 1, 2, 4, 6}));
}

}  // namespace
}  // namespace geo::test
