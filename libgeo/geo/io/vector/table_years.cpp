#include "geo/io/vector/table_years.hpp"

#include <set>

#include "geo/catalogue/band_names.hpp"
#include "geo/features/composite/calendar.hpp"

namespace geo::io {
namespace {

/// In order of time. Those that are only numbered have no year, and are left out.
std::vector<std::string> dated_periods(const FeatureTable& table) {
  std::set<std::string> periods;
  for (const Field& field : table.fields) {
    const std::string period = period_in_name(field.name).period;
    if (!period.empty() && !period.starts_with('t')) periods.insert(period);
  }
  return {periods.begin(), periods.end()};
}

bool are_same_time_of_year(const std::string& first, const std::string& other) {
  constexpr std::size_t year_digits = 4;
  constexpr double days_in_year = 365.2425;
  constexpr double most_days_apart = 10;
  if (first.substr(year_digits) == other.substr(year_digits)) return true;
  const std::optional<Date> first_day = read_limit(first, false);
  const std::optional<Date> other_day = read_limit(other, false);
  if (!first_day || !other_day || first.size() != other.size()) return false;
  const auto days_apart = std::chrono::sys_days(*first_day) - std::chrono::sys_days(*other_day);
  return std::abs(std::remainder(days_apart.count(), days_in_year)) <= most_days_apart;
}

}  // namespace

void name_periods_like(const FeatureTable& first, FeatureTable& table, Warnings& warnings) {
  const std::vector<std::string> wanted = dated_periods(first);
  const std::vector<std::string> periods = dated_periods(table);
  if (wanted.empty() || periods.empty()) return;
  const bool is_same_year = wanted[0].substr(0, 4) == periods[0].substr(0, 4);
  if (is_same_year) return;

  std::map<std::string, std::string> renamed;
  for (std::size_t number = 0; number < std::min(wanted.size(), periods.size()); ++number) {
    renamed[periods[number]] = wanted[number];
    if (are_same_time_of_year(wanted[number], periods[number])) continue;
    throw InputError("period {} is {} in {} and {} in {}, which is another time of year; extract both with the like {}",
                     number + 1, wanted[number], first.name, periods[number], table.name, option("from"));
  }
  std::map<std::pair<std::string, std::string>, std::string> titles;  // by period and course
  for (const Field& field : first.fields) {
    const auto [period, course] = period_in_name(field.name);
    titles[{period, casefold(course)}] = field.name;
  }
  for (Field& field : table.fields) {
    const auto [period, course] = period_in_name(field.name);
    if (!renamed.contains(period)) continue;
    const auto title = titles.find({renamed.at(period), casefold(course)});
    if (title != titles.end()) field.name = title->second;
  }
  warnings.add_reading("the periods of {} from {} on are taken as those of {} from {} on", table.name, periods[0],
                       first.name, wanted[0]);
}

}  // namespace geo::io
