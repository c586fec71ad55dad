#pragma once

// The periods into which a series of acquisitions is divided.

#include <optional>
#include <vector>

#include "geo/core/date.hpp"

namespace geo {

/// So many calendar months, or so many days; with neither, all of the time.
struct PeriodLength {
  int months = 0;
  int days = 0;

  bool operator==(const PeriodLength&) const = default;
  bool is_all() const { return months == 0 && days == 0; }
};

/// Of "all", "month", "quarter", "year" or the like of "16d". Anything else is a `UsageError`.
PeriodLength parse_period(const std::string& text);

/// The value of `--from` or, if `is_end`, of `--to`. A year or a month stands for its first or its last day. None if
/// it is no date.
std::optional<Date> read_limit(const std::string& text, bool is_end);

/// `--from` and `--to`, either of which may be open.
struct DateRange {
  std::optional<Date> from;
  std::optional<Date> to;

  bool holds(Date date) const { return date >= from.value_or(date) && date <= to.value_or(date); }
};

/// An empty text leaves its end open. What is no date, or ends before it starts, is a `UsageError`.
DateRange parse_date_range(const std::string& from, const std::string& to);

/// The periods from that of `from` to that of `to`. Days outside those two belong to none.
struct Calendar {
  PeriodLength length;
  Date from;
  Date to;
  int months_late = 0;  ///< by which its quarters or years start after those of the calendar

  bool holds(Date date) const { return date >= from && date <= to; }
  int count() const { return period_of(to) + 1; }
  int period_of(Date date) const;
  Date first_day(int period) const;
  Date last_day(int period) const;
  /// "2018-03", "2018-Q1", "2018", or the first of its days. All of the time has no name.
  std::string name(int period) const;

  /// As many periods, from another day on.
  Calendar starting(Date day) const;
  /// From the same time of another year. Periods of days start on the same day of the year, as MODIS's do, and the
  /// others on the same month and day.
  Calendar in_year(std::chrono::year year) const;
  /// From the same time, in the year that takes in the most `dates`. Of equally good years it is its own,
  /// or else the last.
  Calendar in_best_year(const std::vector<Date>& dates) const;
};

}  // namespace geo
