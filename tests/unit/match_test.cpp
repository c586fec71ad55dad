#include <numeric>

#include "geo/image/hits.hpp"
#include "support.hpp"

namespace geo::test {
namespace {

using math::MatchMeasure;

/// The score of one turn of the template, with its top left corner at (left, top).
double score_of(const Pattern& turn, const Tile& image, int left, int top, MatchMeasure measure, double range) {
  double differences = 0;
  double count = 0;
  double products[3] = {};
  for (int band = 0; band < turn.bands(); ++band) {
    std::vector<double> rotation;
    std::vector<double> under;
    for (int cell = 0; cell < turn.size() * turn.size(); ++cell) {
      const int col = cell % turn.size();
      const int row = cell / turn.size();
      if (!in_disc(turn.size(), col, row) || std::isnan(turn.at(band, col, row))) continue;
      rotation.push_back(is_integer(image.bands[band].type()) ? std::floor(turn.at(band, col, row) + 0.5)
                                                              : turn.at(band, col, row));
      under.push_back(image.bands[band].at(image.window.offset(left + col, top + row)));
    }
    const auto mean = [](const std::vector<double>& all) {
      return std::reduce(all.begin(), all.end()) / static_cast<double>(all.size());
    };
    const double means[] = {mean(rotation), mean(under)};
    for (std::size_t i = 0; i < rotation.size(); ++i, ++count) {
      differences += std::abs(rotation[i] - under[i]);
      products[0] += (rotation[i] - means[0]) * (under[i] - means[1]);
      products[1] += (rotation[i] - means[0]) * (rotation[i] - means[0]);
      products[2] += (under[i] - means[1]) * (under[i] - means[1]);
    }
  }
  return measure == MatchMeasure::sad ? 1 - differences / count / range
                                      : products[0] / std::sqrt(products[1] * products[2]);
}

class Matching : public OnEachDevice {
 protected:
  Tile match(const RotatedTemplates& job, int angles, const Tile& image, Size tile, bool on_cpu = false) {
    std::vector<ScaleKernel> scales;
    scales.push_back({on_cpu ? cpu::make_kernel(job) : kernel_for(job), job.size()});
    return run_in_tiles(*make_match_kernel(std::move(scales), angles, 2.5), image, image.window, tile);
  }
};

TEST_P(Matching, ScoresAreThoseOfTheBestTurn) {
  struct Case {
    PixelType type;
    int bands;
    int size;
    int angles;
    unsigned masked_one_in;
  };
  using enum PixelType;
  for (const Case& test : {Case{uint8, 1, 11, 17, 0},
                           {uint8, 3, 6, 12, 0},
                           {uint8, 2, 9, 5, 6},
                           {uint16, 2, 8, 13, 0},
                           {float32, 1, 7, 5, 6}}) {
    const std::vector<PixelType> types(test.bands, test.type);
    const Tile image = random_tile({141, 17}, types, test.type == uint8 ? 256 : 60000, 0, 1);
    const Pattern pattern(
        random_tile({test.size, test.size}, types, test.type == uint8 ? 256 : 60000, test.masked_one_in, 2));
    const std::vector<Band> bands(test.bands, {.type = test.type});
    std::vector<Pattern> turns(test.angles, pattern);
    for (int step = 0; step < test.angles; ++step) turns[step] = pattern.turned(360.0 * step / test.angles);
    for (const MatchMeasure measure : {MatchMeasure::sad, MatchMeasure::zncc}) {
      const double range = score_range(pattern, bands);
      const RotatedTemplates job(pattern, test.angles, measure, range, bands);
      const Tile actual = match(job, test.angles, image, {133, 9});
      EXPECT_TRUE(same_pixels(actual, match(job, test.angles, image, {999, 999}, true)));
      EXPECT_EQ(std::ranges::count(actual.valid, 1), (142 - test.size) * (18 - test.size));
      for (int i = 0; i < std::ssize(actual.valid); i += 3) {
        if (!actual.valid[i]) continue;
        std::vector<double> scores(turns.size());
        std::ranges::transform(turns, scores.begin(), [&](const Pattern& turn) {
          return score_of(turn, image, i % 141 - test.size / 2, i / 141 - test.size / 2, measure, range);
        });
        ASSERT_NEAR(actual.bands[match_score].at(i), std::ranges::max(scores), 1e-5);
        ASSERT_NEAR(scores.at(std::lround(actual.bands[match_angle].at(i) * test.angles / 360)),
                    std::ranges::max(scores), 1e-5);
      }
    }
  }
}

TEST_P(Matching, AHitBeatsItsNeighboursAndTouchesNoNodata) {
  const Tile image = random_tile({40, 30}, {PixelType::uint8}, 2, 90, 3);
  const RotatedTemplates job(Pattern(random_tile({4, 4}, {PixelType::uint8}, 2, 0, 4)), 4, MatchMeasure::sad, 255,
                             {{}});
  const Tile actual = match(job, 4, image, {7, 5});
  const auto score = [&](int i) { return actual.valid[i] ? actual.bands[match_score].at(i) : -1; };
  for (int i = 0; i < 1200; ++i) {
    bool clear = i % 40 >= 2 && i % 40 <= 38 && i / 40 >= 2 && i / 40 <= 28;
    for (int cell = 0; cell < 16 && clear; ++cell)
      clear = !in_disc(4, cell % 4, cell / 4) || image.valid[i + (cell / 4 - 2) * 40 + cell % 4 - 2];
    ASSERT_EQ(actual.valid[i], clear);
    bool best = clear;
    for (int rival = 0; rival < 1200; ++rival) {
      const int down = rival / 40 - i / 40;
      if (std::hypot(rival % 40 - i % 40, down) <= 2.5 && std::pair(score(rival), -rival) > std::pair(score(i), -i))
        best = false;
    }
    ASSERT_EQ(actual.bands[match_hit].at(i), best);
  }
}

INSTANTIATE_TEST_SUITE_P(, Matching, all_devices(), device_suffix);

}  // namespace
}  // namespace geo::test
