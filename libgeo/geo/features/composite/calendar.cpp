#include "geo/features/composite/calendar.hpp"

#include <map>
#include <regex>

#include "geo/catalogue/moment.hpp"
#include "geo/core/error.hpp"

namespace geo {
namespace {

using namespace std::chrono;

int month_number(Date date) {
  return static_cast<int>(date.year()) * 12 + static_cast<int>(unsigned{date.month()}) - 1;
}
Date end_of_month(Date date) { return date.year() / date.month() / last; }

/// The 29th of February becomes the 28th, and the like.
Date add_months(Date date, int count) {
  const Date moved = date + months(count);
  return moved.ok() ? moved : end_of_month(moved);
}

}  // namespace

PeriodLength parse_period(const std::string& text) {
  static const std::map<std::string, int> calendar_months{{"all", 0}, {"month", 1}, {"quarter", 3}, {"year", 12}};
  static const std::regex in_days(R"(0*([1-9]\d{0,3}) ?d(ays?)?)");
  const std::string word = casefold(text);
  if (calendar_months.contains(word)) return {.months = calendar_months.at(word)};
  if (std::smatch found; std::regex_match(word, found, in_days)) return {.days = std::stoi(found[1])};
  throw UsageError("{} takes all, month, quarter, year, or a number of days such as 16d, not '{}'", option("period"),
                   text);
}

std::optional<Date> read_limit(const std::string& text, bool is_end) {
  static const std::regex apart(R"(((?:19|20)\d\d)(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ].*)?)?)?)");
  const std::string word = trim(text);
  std::optional<Date> date;
  if (std::smatch found; std::regex_match(word, found, apart)) {
    const auto part = [&](int group, int otherwise) {
      return found[group].matched ? std::stoi(found[group]) : otherwise;
    };
    date = year(part(1, 0)) / part(2, is_end ? 12 : 1) / part(3, 1);
    if (date->ok() && is_end && !found[3].matched) date = end_of_month(*date);
  } else if (word.find_first_not_of("0123456789") == std::string::npos) {
    date = find_date(word);
  }
  return date && date->ok() ? date : std::nullopt;
}

DateRange parse_date_range(const std::string& from, const std::string& to) {
  const auto parse_limit = [](const std::string& text, bool is_end) -> std::optional<Date> {
    if (text.empty()) return std::nullopt;
    if (const auto date = read_limit(text, is_end)) return date;
    throw UsageError("{} takes a date with its year first, such as 2018-03-14, not '{}'",
                     is_end ? option("to") : option("from"), text);
  };
  const DateRange range{parse_limit(from, false), parse_limit(to, true)};
  const bool is_closed = range.from && range.to;
  if (is_closed && *range.from > *range.to) throw UsageError("{} is after {}", option("from", from), option("to", to));
  return range;
}

int Calendar::period_of(Date date) const {
  if (length.days > 0) return static_cast<int>((sys_days(date) - sys_days(from)).count()) / length.days;
  if (length.is_all()) return 0;
  return (month_number(date) - months_late) / length.months - (month_number(from) - months_late) / length.months;
}

Date Calendar::first_day(int period) const {
  if (length.months == 0) return sys_days(from) + days(period * length.days);
  const int month = ((month_number(from) - months_late) / length.months + period) * length.months + months_late;
  return year(month / 12) / (month % 12 + 1) / 1;
}

Date Calendar::last_day(int period) const {
  return length.is_all() ? to : Date(sys_days(first_day(period + 1)) - days(1));
}

std::string Calendar::name(int period) const {
  const Date first = first_day(period);
  const std::string day = date_text(first);
  switch (months_late > 0 ? 1 : length.months) {
    case 1: return day.substr(0, day.rfind('-'));
    case 3: return fmt::format("{:.4}-Q{}", day, month_number(first) % 12 / 3 + 1);
    case 12: return day.substr(0, day.find('-'));
    default: return length.is_all() ? "" : day;
  }
}

Calendar Calendar::starting(Date day) const {
  Calendar moved{length, day, sys_days(day) + (sys_days(to) - sys_days(from))};
  const int months_later = month_number(day) - month_number(from);
  if (length.days > 0) return moved;
  if (length.months > 0) moved.months_late = (months_late + months_later % length.months + 12) % length.months;
  if (add_months(from, months_later) == day) moved.to = add_months(to, months_later);
  if (add_months(from, months_later) == day && to == end_of_month(to)) moved.to = end_of_month(moved.to);
  if (moved.count() != count()) moved.to = moved.last_day(count() - 1);
  return moved;
}

Calendar Calendar::in_year(std::chrono::year other) const {
  if (length.days == 0) return starting(add_months(from, 12 * static_cast<int>((other - from.year()).count())));
  const days into_year = sys_days(from) - sys_days(from.year() / January / 1);
  return starting(sys_days(other / January / 1) + into_year);
}

Calendar Calendar::in_best_year(const std::vector<Date>& dates) const {
  const auto taken = [&](const Calendar& calendar) {
    return std::ranges::count_if(dates, [&](Date date) { return calendar.holds(date); });
  };
  Calendar best = *this;
  const auto [earliest, latest] = std::ranges::minmax(dates);
  for (years later = latest.year() - from.year(); later >= earliest.year() - to.year(); --later) {
    const Calendar other = in_year(from.year() + later);
    if (taken(other) > taken(best)) best = other;
  }
  return best;
}

}  // namespace geo
