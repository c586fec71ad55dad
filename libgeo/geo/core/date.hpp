#pragma once

#include <fmt/format.h>

#include <chrono>
#include <string>

namespace geo {

using Date = std::chrono::year_month_day;

/// As 2018-03-14.
inline std::string date_text(Date date) {
  return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

}  // namespace geo
