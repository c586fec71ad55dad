#include "geo/core/date.hpp"

#include <fmt/format.h>

#include <regex>

namespace geo {

std::optional<Date> find_date(std::string_view text) {
  using namespace std::chrono;
  // Landsat's older names run their path and row into the year. A time of day may follow a date at once.
  static const std::regex pattern(
      R"((?:^|\D|L[A-Z]\d{7})(19[7-9]\d|20\d\d)(?:([-_.]?)(\d\d)\2(\d\d)(?:\d{6})?|(\d{3}))(?!\d))");
  for (std::cregex_iterator found(text.data(), text.data() + text.size(), pattern), end; found != end; ++found) {
    const auto number = [&](int group) { return std::stoi(found->str(group)); };
    const year in(number(1));
    const Date date =
        (*found)[5].matched ? Date(sys_days(in / January / 1) + days(number(5) - 1)) : in / number(3) / number(4);
    if (date.ok() && date.year() == in) return date;
  }
  return std::nullopt;
}

std::string find_time(std::string_view text) {
  static const std::regex pattern(
      R"((?:^|\D)(?:19|20)\d\d(?:[-_.]?\d\d[-_.]?\d\d|\d{3}(?=T))[Tt_]?([0-2]\d)[-:]?([0-5]\d)[-:]?([0-5]\d)(?!\d))");
  std::cmatch found;
  return std::regex_search(text.data(), text.data() + text.size(), found, pattern) ? found.format("$1$2$3") : "";
}

std::string date_text(Date date) {
  return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

}  // namespace geo
