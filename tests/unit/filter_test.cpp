#include <map>
#include <numeric>

#include "support.hpp"

namespace geo::test {
namespace {

/// A pixel's window, row by row: NaN for an invalid cell, and beyond the image either that or the edge's value.
std::vector<double> window_of(const Tile& tile, int col, int row, int size, bool repeat_edge = true) {
  std::vector<double> cells;
  for (int y = row - size / 2; y <= row + size / 2; ++y) {
    for (int x = col - size / 2; x <= col + size / 2; ++x) {
      const int inside_x = std::clamp(x, 0, tile.window.width - 1);
      const int inside_y = std::clamp(y, 0, tile.window.height - 1);
      const std::size_t at = tile.window.offset(inside_x, inside_y);
      cells.push_back(tile.valid[at] && (repeat_edge || (x == inside_x && y == inside_y)) ? tile.bands[0].at(at) : NAN);
    }
  }
  return cells;
}

std::vector<double> valid_of(std::vector<double> cells) {
  std::erase_if(cells, [](double value) { return std::isnan(value); });
  return cells;
}

double mean_of(const std::vector<double>& cells) {
  return std::reduce(cells.begin(), cells.end()) / static_cast<double>(cells.size());
}

/// Σ weight × (cell − centre), over the valid cells.
double response(const std::vector<double>& cells, const std::vector<double>& weights) {
  double sum = 0;
  for (std::size_t i = 0; i < cells.size(); ++i)
    sum += std::isnan(cells[i]) ? 0 : weights[i] * (cells[i] - cells[cells.size() / 2]);
  return sum;
}

class Filters : public OnEachDevice {
 protected:
  /// Compares with `define(window)` to within `share` of the pixels' range, and bit for bit with a run in one tile.
  template <class Define>
  void expect(const Filter& filter, const Tile& image, double share, Define define) {
    const Filtering job{filter, {{.type = image.bands[0].type()}}};
    const Tile actual = run_in_tiles(*kernel_for(job), image, image.window, {135, 37}, true);
    EXPECT_TRUE(same_pixels(actual, cpu::make_kernel(job)->run(image, image.window)));
    EXPECT_TRUE(same_pixels(actual, run_in_tiles(*kernel_for(job), image, image.window, {999, 999}, true)));
    const double range = is_integer(image.bands[0].type()) ? largest_of(image.bands[0].type()) : 1e3;
    for (int i = 0; i < std::ssize(image.valid); ++i) {
      ASSERT_EQ(actual.valid[i], image.valid[i]);
      if (!image.valid[i]) continue;
      const auto cells = window_of(image, i % image.window.width, i / image.window.width, 2 * job.halo() + 1,
                                   filter.kind != FilterKind::majority);
      ASSERT_NEAR(actual.bands[0].at(i), define(cells), share * range)
          << name_of(image.bands[0].type()) << ", size " << filter.size << ", pixel " << i;
    }
  }
};

TEST_P(Filters, MedianIsTheLowerMedianOfTheValidCells) {
  const auto median = [](const std::vector<double>& window) {
    std::vector<double> cells = valid_of(window);
    const auto middle = cells.begin() + (std::ssize(cells) - 1) / 2;
    std::ranges::nth_element(cells, middle);
    return *middle;
  };
  for (const PixelType type : all_types) {
    for (const int size : {1, 3, 5, 7, 9, 11, 13}) {
      expect({.size = size}, varied_tile({141, 6}, type, 0, size), 0, median);
      expect({.size = size}, varied_tile({20, 41}, type, size % 3 == 0 ? 2 : 200, size), 0, median);
    }
  }
  for (const int size : {33, 101}) expect({.size = size}, random_tile({50, 9}, {PixelType::uint8}, 5, 3, 1), 0, median);
}

TEST_P(Filters, MeanAndDeviationAreThoseOfTheValidCells) {
  for (const PixelType type : all_types) {
    const int size = type == PixelType::int8 ? 101 : 3 + 2 * static_cast<int>(type);
    const Tile image = varied_tile({19, size == 101 ? 5 : 140}, type, 4, 1);
    expect({FilterKind::mean, size}, image, 1e-7, [](const auto& cells) { return mean_of(valid_of(cells)); });
    expect({FilterKind::stddev, size}, image, 1e-7, [](const auto& window) {
      std::vector<double> cells = valid_of(window);
      for (const double mean = mean_of(cells); double& cell : cells) cell = (cell - mean) * (cell - mean);
      return std::sqrt(mean_of(cells));
    });
  }
}

TEST_P(Filters, GradientsPutTheCentreInPlaceOfInvalidCells) {
  using enum math::Gradient;
  for (const PixelType type : all_types) {
    for (const unsigned invalid_one_in : {0, 5}) {
      const Tile image = varied_tile({140, 11}, type, invalid_one_in, 2);
      const auto check = [&](math::Gradient kind, const std::vector<double>& x, const std::vector<double>& y) {
        expect({FilterKind::gradient, 3, kind}, image, 3e-6,
               [&](const auto& cells) { return std::hypot(response(cells, x), response(cells, y)); });
      };
      check(sobel, {1, 0, -1, 2, 0, -2, 1, 0, -1}, {1, 2, 1, 0, 0, 0, -1, -2, -1});
      check(prewitt, {1, 0, -1, 1, 0, -1, 1, 0, -1}, {1, 1, 1, 0, 0, 0, -1, -1, -1});
      check(roberts, {0, 0, 0, 0, 1, 0, 0, 0, -1}, {0, 0, 0, 0, 0, 1, 0, -1, 0});
      expect({FilterKind::gradient, 3, kirsch}, image, 3e-6, [](const auto& cells) {
        constexpr int ring[] = {0, 1, 2, 5, 8, 7, 6, 3};
        double best = -HUGE_VAL;
        for (int turn = 0; turn < 8; ++turn) {
          std::vector<double> weights(9);
          for (int i = 0; i < 8; ++i) weights[ring[(turn + i) % 8]] = i < 3 ? 5 : -3;
          best = std::max(best, response(cells, weights));
        }
        return best;
      });
    }
  }
}

TEST_P(Filters, LaplacianOfGaussianIsTheSampledFunction) {
  const double sigma = 1.5;
  std::vector<double> weights;
  for (int y = -6; y <= 6; ++y) {
    for (int x = -6; x <= 6; ++x) {
      const double half_square = (x * x + y * y) / (2 * sigma * sigma);
      weights.push_back((half_square - 1) * std::exp(-half_square) / (M_PI * std::pow(sigma, 4)));
    }
  }
  const Tile image = varied_tile({30, 40}, PixelType::float32, 6, 3);
  expect({.kind = FilterKind::log, .sigma = sigma}, image, 1e-5,
         [&](const auto& cells) { return response(cells, weights); });
  expect({.kind = FilterKind::log, .sigma = sigma, .threshold = 20.0F}, image, 0,
         [&](const auto& cells) { return std::abs(response(cells, weights)) >= 20 ? 1 : 0; });
}

TEST_P(Filters, MajorityLeavesATieAsItIs) {
  for (const PixelType type : {PixelType::uint8, PixelType::int16, PixelType::int32}) {
    for (const int size : {3, 5, 15}) {
      for (const bool disc : {false, true}) {
        expect({.kind = FilterKind::majority, .size = size, .disc = disc}, random_tile({23, 40}, {type}, 4, 5, size), 0,
               [&](const auto& cells) {
                 std::map<double, int> votes;
                 for (int i = 0; i < size * size; ++i) {
                   const int x = i % size - size / 2;
                   const int y = i / size - size / 2;
                   if (!std::isnan(cells[i]) && (!disc || std::hypot(x, y) <= size / 2.0)) ++votes[cells[i]];
                 }
                 const auto best = *std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
                 return std::ranges::count_if(votes, [&](const auto& vote) { return vote.second == best.second; }) > 1
                            ? cells[size * size / 2]
                            : best.first;
               });
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Filters, all_devices(), device_suffix);

}  // namespace
}  // namespace geo::test
