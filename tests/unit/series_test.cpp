#include <set>

#include "geo/features/composite/calendar.hpp"
#include "geo/features/composite/time_series.hpp"
#include "support.hpp"

namespace geo::test {
namespace {

using Floats = std::vector<float>;

/// `runs` of `run_pixels` values, a third of them missing.
Floats random_runs(int runs, std::mt19937& random) {
  Floats values(static_cast<std::size_t>(runs) * run_pixels);
  for (float& value : values) value = random() % 3 == 0 ? NAN : static_cast<float>(random() % 2000) / 7 - 100;
  return values;
}

/// One pixel's values in each run.
Floats course_of(const Floats& runs, std::size_t pixel) {
  Floats course;
  for (; pixel < runs.size(); pixel += run_pixels) course.push_back(runs[pixel]);
  return course;
}

std::vector<float*> starts_of(Floats& runs) {
  std::vector<float*> starts;
  for (std::size_t first = 0; first < runs.size(); first += run_pixels) starts.push_back(&runs[first]);
  return starts;
}

TEST(TimeSeries, PercentilesAreThoseOfSortedValuesForAnyNumberOfDates) {
  std::mt19937 random(1);
  const std::vector<Statistic> statistics = parse_statistics({"min", "p30", "median", "max"});
  for (int dates = 0; dates < 70; ++dates) {
    const Floats values = random_runs(dates, random);
    Floats results(statistics.size() * run_pixels);
    reduce_dates(Floats(values).data(), dates, run_pixels - 3, statistics, starts_of(results).data());
    for (int pixel = 0; pixel < run_pixels - 3; ++pixel) {
      Floats known = course_of(values, pixel);
      std::erase_if(known, [](float value) { return std::isnan(value); });
      std::ranges::sort(known);
      for (std::size_t i = 0; i < statistics.size(); ++i) {
        const float result = course_of(results, pixel)[i];
        ASSERT_EQ(std::isnan(result), known.empty());
        if (known.empty()) continue;
        const double place = static_cast<double>(known.size() - 1) * statistics[i].percent / 100;
        const auto at = [&](double rank) -> double { return known[static_cast<std::size_t>(rank)]; };
        ASSERT_NEAR(result, std::lerp(at(std::floor(place)), at(std::ceil(place)), place - std::floor(place)), 1e-3)
            << dates;
      }
    }
  }
}

TEST(TimeSeries, EveryInstructionSetGivesTheSameBits) {
  const std::vector<Statistic> statistics =
      parse_statistics({"p37", "median", "mean", "stddev", "first", "last", "count"});
  std::set<std::string> outcomes;
  for (const std::string& instruction_set : cpu::instruction_sets()) {
    cpu::use_instruction_set(instruction_set);
    std::mt19937 random(2);
    Floats results(statistics.size() * run_pixels);
    reduce_dates(random_runs(6, random).data(), 6, run_pixels, statistics, starts_of(results).data());
    Floats periods = random_runs(4, random);
    fill_gaps(starts_of(periods), run_pixels, Floats(2 * periods.size()).data());
    results.insert(results.end(), periods.begin(), periods.end());
    outcomes.emplace(reinterpret_cast<const char*>(results.data()), results.size() * sizeof(float));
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
