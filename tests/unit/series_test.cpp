#include <set>

#include <map>

#include "geo/features/composite/calendar.hpp"
#include "geo/features/composite/composite.hpp"
#include "support.hpp"

namespace geo::test {
namespace {

using Floats = std::vector<float>;

constexpr Size series_size{301, 3};

/// One band on each date, a third of its values missing.
struct RandomSeries {
  std::vector<std::vector<Tile>> periods;

  RandomSeries(const std::vector<int>& dates_by_period, unsigned seed) {
    for (const int dates : dates_by_period) {
      std::vector<Tile>& period = periods.emplace_back();
      while (std::ssize(period) < dates) period.push_back(varied_tile(series_size, PixelType::float32, 3, seed++));
    }
  }

  Tile composite(const std::vector<std::string>& statistics, bool fills) const {
    std::vector<Layer> layers;
    for (int period = 0; period < std::ssize(periods); ++period) {
      for (const Tile& date : periods[period])
        layers.push_back({std::make_unique<MemorySource>(date), date.window, period, static_cast<int>(layers.size())});
    }
    const RasterInfo frame = layers[0].source->info();
    const Compositing how{std::vector<std::string>(periods.size()), parse_statistics(statistics), fills, Gaps::keep};
    return Composite(frame, std::move(layers), how).read(frame.grid.window());
  }

  Floats known_values(int period, std::size_t pixel) const {
    Floats known;
    for (const Tile& date : periods[period]) {
      if (date.valid[pixel]) known.push_back(date.bands[0].as<float>()[pixel]);
    }
    return known;
  }
};

TEST(TimeSeries, PercentilesAreThoseOfSortedValuesForAnyNumberOfDates) {
  const std::vector<double> percents{0, 30, 50, 100};
  for (int dates = 1; dates < 70; ++dates) {
    const RandomSeries series({dates}, dates);
    const Tile result = series.composite({"min", "p30", "median", "max"}, true);
    for (std::size_t pixel = 0; pixel < result.valid.size(); ++pixel) {
      Floats known = series.known_values(0, pixel);
      std::ranges::sort(known);
      ASSERT_EQ(result.valid[pixel], !known.empty());
      if (known.empty()) continue;
      for (std::size_t i = 0; i < percents.size(); ++i) {
        const double place = static_cast<double>(known.size() - 1) * percents[i] / 100;
        const auto at = [&](double rank) -> double { return known[static_cast<std::size_t>(rank)]; };
        const double expected = std::lerp(at(std::floor(place)), at(std::ceil(place)), place - std::floor(place));
        ASSERT_NEAR(result.bands[i].at(pixel), expected, 1e-2) << dates;
      }
    }
  }
}

TEST(TimeSeries, GapsAreInterpolatedBetweenTheNearestPeriodsThatHaveAValue) {
  // Every pixel has a value in a period of 30 dates, so the gaps come in stretches.
  const RandomSeries series({0, 1, 30, 1, 0, 1, 30, 30, 1, 1}, 1);
  const Tile result = series.composite({"first"}, true);
  for (std::size_t pixel = 0; pixel < result.valid.size(); ++pixel) {
    std::map<int, double> known;
    for (int period = 0; period < std::ssize(series.periods); ++period) {
      if (const Floats values = series.known_values(period, pixel); !values.empty()) known[period] = values[0];
    }
    for (int period = 0; period < std::ssize(series.periods); ++period) {
      const auto after = period > known.rbegin()->first ? std::prev(known.end()) : known.lower_bound(period);
      const auto before = after == known.begin() || after->first <= period ? after : std::prev(after);
      const double share = before == after ? 0 : 1.0 * (period - before->first) / (after->first - before->first);
      ASSERT_NEAR(result.bands[period].at(pixel), std::lerp(before->second, after->second, share), 1e-2);
    }
  }
}

TEST(TimeSeries, EveryInstructionSetGivesTheSameBits) {
  const RandomSeries series({6, 1, 2, 0, 3}, 2);
  std::set<std::string> outcomes;
  for (const std::string& instruction_set : cpu::instruction_sets()) {
    cpu::use_instruction_set(instruction_set);
    std::string bits;
    for (const Plane& band :
         series.composite({"p37", "median", "mean", "stddev", "first", "last", "count"}, true).bands)
      bits.append(band.bytes().begin(), band.bytes().end());
    outcomes.insert(bits);
  }
  cpu::use_instruction_set("");
  EXPECT_EQ(outcomes.size(), 1U);
}

TEST(Calendar, EachDayLiesInItsPeriodAndAnotherYearHasAsManyPeriods) {
  using namespace std::chrono;
  std::mt19937 random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const sys_days from = sys_days(2019y / 1 / 1) + days(random() % 800);
    const int span = static_cast<int>(random() % 500);
    const Calendar calendar{parse_period(std::array{"month", "quarter", "year", "16d", "all"}[trial % 5]), from,
                            from + days(span)};
    const Date day = from + days(random() % (span + 1));
    const int period = calendar.period_of(day);
    ASSERT_TRUE(calendar.first_day(period) <= day && day <= calendar.last_day(period));
    ASSERT_LT(period, calendar.count());
    const Calendar later = calendar.in_best_year({Date(sys_days(day) + days(3000))});
    ASSERT_EQ(later.count(), calendar.count());
    ASSERT_EQ(later.from.month(), calendar.from.month());
  }
}

}  // namespace
}  // namespace geo::test
