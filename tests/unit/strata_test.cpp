#include <cmath>
#include <numeric>

#include "geo/core/random.hpp"
#include "geo/maps/accuracy/assessment.hpp"
#include "geo/maps/accuracy/stratified_sample.hpp"
#include "support.hpp"

namespace geo::test {
namespace {

constexpr int side = 100;
using Classes = std::vector<std::uint8_t>;

/// A map if it has classes, and else points.
class Given final : public Labels {
 public:
  explicit Given(Classes classes) : classes_(std::move(classes)) {}
  Given(std::vector<LabelPoint> points, std::vector<Stratum> strata)
      : points_(std::move(points)), strata_(std::move(strata)) {}

  const RasterInfo& info() const override { return info_; }
  const Legend& legend() const override { return legend_; }
  bool may_touch(const Window& /*window*/) const override { return !classes_.empty(); }
  std::string explain_miss() const override { return ""; }
  std::span<const LabelPoint> points() const override { return points_; }
  std::span<const Stratum> strata() const override { return strata_; }

  Tile read(const Window& window) const override {
    Tile tile(window, {{PixelType::uint8}});
    std::ranges::fill(tile.valid, 1);
    copy_pixels(classes_.data(), info_.grid.window(), tile.bands[0].bytes().data(), window);
    return tile;
  }

 private:
  RasterInfo info_{"given", {side, side}, {{}}, {side, side}};
  Legend legend_;
  Classes classes_;
  std::vector<LabelPoint> points_;
  std::vector<Stratum> strata_;
};

/// `truth`, with a random class in so many pixels of a hundred.
Classes spoilt(Classes truth, std::uint64_t percent) {
  for (std::size_t i = 0; i < truth.size(); ++i) {
    if (random_rank(1, i) % 100 < percent) truth[i] = random_rank(2, i) % 3;
  }
  return truth;
}

TEST(Strata, IntervalsHoldTheTruthOfALaterMap) {
  Classes truth(side * side);
  std::fill_n(truth.begin(), 3000, 1);
  std::fill_n(truth.begin(), 1000, 2);
  const Given first(spoilt(truth, 50));
  const Classes later = spoilt(truth, 25);
  const double right = std::inner_product(truth.begin(), truth.end(), later.begin(), 0.0, std::plus(), std::equal_to());
  const Census census = take_census(first, {});

  constexpr int samples = 200;
  constexpr std::size_t per_class = 80;
  int accuracies_held = 0;
  int shares_held = 0;
  for (int seed = 0; seed < samples; ++seed) {
    std::vector<LabelPoint> points = draw_sample(first, allocate_equally(census, per_class), seed, {});
    for (LabelPoint& point : points) point.stratum = std::exchange(point.id, truth[point.row * side + point.col]);
    std::vector<Stratum> strata;
    for (const auto& [id, cover] : census.classes())
      strata.push_back({"", static_cast<double>(cover.pixels), {}, per_class});
    Warnings warnings;
    const AreaAdjusted adjusted =
        assess(Given(later), Given(points, strata), {.area_adjusted = true}, warnings).adjusted.value();
    const auto holds = [](const Estimate& own, double value) {
      return std::abs(own.value.value() - value) <= own.ci95;
    };
    accuracies_held += holds(adjusted.overall, right / (side * side)) ? 1 : 0;
    shares_held += holds(adjusted.classes[2].share, 0.1) ? 1 : 0;
  }
  for (const int held : {accuracies_held, shares_held}) {
    EXPECT_GE(held, samples * 90 / 100);
    EXPECT_LT(held, samples);
  }
}

TEST(Strata, AreaIntervalsHoldForRareClassesAndAreHardlyWiderForCommonOnes) {
  const std::vector<int> sizes{5500, 3000, 1150, 200, 100, 50};  // down to 0.5% of the map
  Classes truth;
  for (std::size_t id = 0; id < sizes.size(); ++id) truth.insert(truth.end(), sizes[id], id);
  for (const std::uint64_t wrong_percent : {5, 20, 40}) {
    // An error takes the class of a random pixel, so what the map misses of a rare class hides in the large strata.
    Classes classes = truth;
    for (std::size_t i = 0; i < truth.size(); ++i) {
      if (random_rank(1, i) % 100 < wrong_percent) classes[i] = truth[random_rank(2, i) % truth.size()];
    }
    const Given map(classes);
    const Allocation allocation = allocate_equally(take_census(map, {}), 50);
    constexpr int samples = 200;
    std::vector<int> held(sizes.size());
    std::vector<double> widths(sizes.size());
    std::vector<double> published_widths(sizes.size());
    for (int seed = 0; seed < samples; ++seed) {
      std::vector<LabelPoint> points = draw_sample(map, allocation, seed, {});
      for (LabelPoint& point : points) point.id = truth[point.row * side + point.col];
      Warnings warnings;
      const AreaAdjusted adjusted = assess(map, Given(points, {}), {.area_adjusted = true}, warnings).adjusted.value();
      for (std::size_t id = 0; id < sizes.size(); ++id) {
        const Estimate& share = adjusted.classes[id].share;
        const double true_share = 1.0 * sizes[id] / (side * side);
        held[id] += share.low <= true_share && true_share <= share.high ? 1 : 0;
        widths[id] += share.high.value() - share.low.value();
        published_widths[id] += 2 * share.ci95.value();
      }
    }
    for (std::size_t id = 0; id < sizes.size(); ++id) {
      SCOPED_TRACE(fmt::format("{}% wrong, class {}", wrong_percent, id));
      EXPECT_GE(held[id], samples * 90 / 100);
      const bool is_common = sizes[id] >= 3000 && wrong_percent >= 20;
      EXPECT_TRUE(!is_common || widths[id] <= 1.25 * published_widths[id]);
    }
  }
}

}  // namespace
}  // namespace geo::test
