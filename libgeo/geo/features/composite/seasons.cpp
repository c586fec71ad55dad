#include "geo/features/composite/seasons.hpp"

namespace geo {
namespace {

using namespace std::chrono;

DaySpan calendar_year(year number) { return {number / January / 1, number / December / 31}; }

bool is_calendar_year(const DaySpan& label) { return label == calendar_year(Date(label.first).year()); }

/// One that starts in the first half of a year is always named by that year. Later ones may be named by their harvest.
bool may_be_named_by_either_year(const DaySpan& season) {
  const Date first = season.first;
  return season.is_within_a_year() && first.month() >= July && Date(season.last).year() > first.year();
}

bool holds_in(const DaySpan& label, const DaySpan& season, std::optional<YearOfSeason> naming) {
  if (label.is_visit()) {
    // It tells only of the year round the season.
    const days margin = std::max(days(0), (days(365) - season.length()) / 2);
    return label.last >= season.first - margin && label.first <= season.last + margin;
  }
  if (naming && is_calendar_year(label) && season.is_within_a_year()) {
    const Date named_day = naming == YearOfSeason::start ? season.first : season.last;
    return Date(label.first).year() == named_day.year();
  }
  return 2 * label.shared_with(season).length() >= std::min(label.length(), season.length());
}

using Places = std::map<DaySpan, std::size_t>;

Places places_of_labels(const std::set<DaySpan>& labels, const std::vector<DaySpan>& seasons,
                        std::optional<YearOfSeason> naming) {
  Places places;
  for (const DaySpan& label : labels) {
    const auto found =
        std::ranges::find_if(seasons, [&](const DaySpan& season) { return holds_in(label, season, naming); });
    if (found != seasons.end()) places[label] = found - seasons.begin();
  }
  return places;
}

bool places_every_year(const Places& places, const std::set<DaySpan>& labels) {
  return std::ranges::all_of(labels,
                             [&](const DaySpan& label) { return !is_calendar_year(label) || places.contains(label); });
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

Places assign_seasons(const LabelDates& labels, const std::vector<DaySpan>& seasons, Warnings& warnings) {
  const auto doubtful = std::ranges::find_if(seasons, may_be_named_by_either_year);
  if (labels.year_of_season || doubtful == seasons.end())
    return places_of_labels(labels.spans, seasons, labels.year_of_season);

  Places by_start = places_of_labels(labels.spans, seasons, YearOfSeason::start);
  Places by_end = places_of_labels(labels.spans, seasons, YearOfSeason::end);
  if (by_start == by_end) return by_start;
  const bool start_fits = places_every_year(by_start, labels.spans);
  const bool end_fits = places_every_year(by_end, labels.spans);
  if (start_fits == end_fits) {
    throw InputError("{} gives only years, and the season {} may be called {} or {}; say which with {} or {}",
                     labels.file, doubtful->text(), static_cast<int>(Date(doubtful->first).year()),
                     static_cast<int>(Date(doubtful->last).year()), option("label-year", "start"),
                     option("label-year", "end"));
  }
  warnings.add_reading("a year in {} is that in which a season {}, since only then has each of them a season",
                       labels.file, start_fits ? "starts" : "ends");
  return std::move(start_fits ? by_start : by_end);
}

}  // namespace geo
