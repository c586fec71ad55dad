#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace geo {

using Date = std::chrono::year_month_day;

/// The first date in a name or a time stamp: 20180314, 2018-03-14, or 2018073 as a year and its day.
std::optional<Date> find_date(std::string_view text);

/// The time of day that follows a date in a name, as "105549" of 20180111T105549; empty if there is none.
std::string find_time(std::string_view text);

/// As 2018-03-14.
std::string date_text(Date date);

}  // namespace geo
