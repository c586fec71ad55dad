#pragma once

// The same periods in one year after another, and which labels hold in each.

#include <map>
#include <set>

#include "geo/core/error.hpp"
#include "geo/features/composite/calendar.hpp"

namespace geo {

/// Days that follow each other.
struct DaySpan {
  /// The ends of a span that is open.
  static constexpr std::chrono::sys_days long_before = std::chrono::year(1900) / 1 / 1;
  static constexpr std::chrono::sys_days long_after = std::chrono::year(2200) / 1 / 1;

  std::chrono::sys_days first;
  std::chrono::sys_days last;

  auto operator<=>(const DaySpan&) const = default;  // NOLINT(modernize-use-nullptr)
  std::chrono::days length() const { return last - first + std::chrono::days(1); }
  /// Its length is 0 or less if they share no day.
  DaySpan shared_with(const DaySpan& other) const { return {std::max(first, other.first), std::min(last, other.last)}; }
  /// Too short to be a season, like a visit to the field.
  bool is_visit() const { return length() < std::chrono::days(28); }
  /// With a month to spare, since users give the same day of the next year as the end.
  bool is_within_a_year() const { return length() < std::chrono::days(396); }
  /// "2018-03-01 to 2018-09-30".
  std::string text() const;
};

struct Season {
  Calendar calendar;
  std::vector<bool> has_acquisitions;  ///< in each period

  /// It is named by the year in which it starts.
  int year() const { return static_cast<int>(calendar.from.year()); }
  DaySpan days() const { return {calendar.from, calendar.to}; }
  std::size_t full_periods() const { return std::ranges::count(has_acquisitions, true); }
};

/// The last day of the year that begins on `start`.
Date end_of_year_from(Date start);

/// `calendar` in each year, from the first that holds one of `dates` to the last.
std::vector<Season> seasons_like(const Calendar& calendar, const std::vector<Date>& dates);

/// Whether a series has so few of a model's periods that filling them in would mislead. A model that was trained with
/// the same periods empty has learnt from what fills them. Both lists say which periods have acquisitions.
bool lacks_too_many_periods(const std::vector<bool>& in_training, const std::vector<bool>& given);

/// Which year a label names a season by, if that reaches from one year into the next.
enum class YearOfSeason : std::uint8_t { start, end };

/// When the labels of one file hold.
struct LabelDates {
  std::string file;
  std::set<DaySpan> spans;
  std::optional<YearOfSeason> year_of_season;  ///< if the user has said
};

/// Each label's place among `seasons`. A label that holds in several is given the first, and one that holds in none is
/// absent. It is an `InputError` if labels give only years, and nothing tells which year of a season they mean.
std::map<DaySpan, std::size_t> assign_seasons(const LabelDates& labels, const std::vector<DaySpan>& seasons,
                                              Warnings& warnings);

}  // namespace geo
