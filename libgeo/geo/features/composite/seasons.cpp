#include "geo/features/composite/seasons.hpp"

namespace geo {
namespace {

using namespace std::chrono;

DaySpan calendar_year(year number) { return {number / January / 1, number / December / 31}; }

bool holds_in(const DaySpan& label, const DaySpan& season, bool years_are_starts) {
  if (label.is_visit()) {
    // It tells only of the year round the season.
    const days margin = std::max(days(0), (days(365) - season.length()) / 2);
    return label.last >= season.first - margin && label.first <= season.last + margin;
  }
  const bool is_a_year = label == calendar_year(Date(label.first).year());
  const bool may_be_named_by_start = season.is_within_a_year() && Date(season.first).month() <= October;
  if (is_a_year && years_are_starts && may_be_named_by_start) return label == calendar_year(Date(season.first).year());
  return 2 * label.shared_with(season).length() >= std::min(label.length(), season.length());
}

std::map<DaySpan, std::size_t> places_of_labels(const std::set<DaySpan>& labels, const std::vector<DaySpan>& seasons,
                                                bool years_are_starts) {
  std::map<DaySpan, std::size_t> places;
  for (const DaySpan& label : labels) {
    const auto found =
        std::ranges::find_if(seasons, [&](const DaySpan& season) { return holds_in(label, season, years_are_starts); });
    if (found != seasons.end()) places[label] = found - seasons.begin();
  }
  return places;
}

}  // namespace

std::string DaySpan::text() const {
  if (first == long_before) return "until " + date_text(last);
  if (last == long_after) return "from " + date_text(first);
  return first == last ? date_text(first) : date_text(first) + " to " + date_text(last);
}

Date end_of_year_from(Date start) { return sys_days(start + years(1)) - days(1); }

std::vector<Season> seasons_like(const Calendar& calendar, const std::vector<Date>& dates) {
  const auto [earliest, latest] = std::ranges::minmax(dates);
  std::vector<Season> seasons;
  for (year start = earliest.year() - (calendar.to.year() - calendar.from.year()); start <= latest.year(); ++start) {
    Season season{calendar.in_year(start), std::vector<bool>(calendar.count())};
    for (const Date date : dates) {
      if (season.calendar.holds(date)) season.has_acquisitions[season.calendar.period_of(date)] = true;
    }
    if (!seasons.empty() || season.full_periods() > 0) seasons.push_back(std::move(season));
  }
  while (!seasons.empty() && seasons.back().full_periods() == 0) seasons.pop_back();
  return seasons;
}

bool lacks_too_many_periods(const std::vector<bool>& in_training, const std::vector<bool>& given) {
  const bool knows_training = in_training.size() == given.size();
  std::size_t empty = 0;
  std::size_t full_then = 0;
  std::size_t empty_only_now = 0;
  for (std::size_t period = 0; period < given.size(); ++period) {
    const bool was_full = !knows_training || in_training[period];
    if (!given[period]) ++empty;
    if (was_full) ++full_then;
    if (was_full && !given[period]) ++empty_only_now;
  }
  return 3 * empty > given.size() && 3 * empty_only_now > full_then;
}

SeasonsOfLabels assign_seasons(const std::set<DaySpan>& labels, const std::vector<DaySpan>& seasons) {
  auto by_start = places_of_labels(labels, seasons, true);
  auto by_most_days = places_of_labels(labels, seasons, false);
  if (by_start == by_most_days) return {std::move(by_start)};
  // Years of harvest show in that more of them then have a season.
  const bool years_are_starts = by_start.size() >= by_most_days.size();
  return {std::move(years_are_starts ? by_start : by_most_days), years_are_starts};
}

}  // namespace geo
