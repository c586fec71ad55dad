#include "geo/catalogue/time_grid.hpp"

#include <map>

#include "geo/core/text.hpp"

namespace geo {

TimeGrid::TimeGrid(const std::vector<Band>& all) {
  using BandsByPeriod = std::map<std::string, int>;
  std::map<std::string, BandsByPeriod> by_course;
  for (int index = 0; index < std::ssize(all); ++index) {
    if (!all[index].period.empty()) by_course[casefold(all[index].course)].emplace(all[index].period, index);
  }
  std::erase_if(by_course, [](const auto& course) { return std::ssize(course.second) < fewest_periods; });
  courses = static_cast<int>(by_course.size());

  std::map<std::string, std::vector<int>> by_period;  // whose names sort as time does
  for (int course = 0; const auto& [name, course_bands] : by_course) {
    for (const auto& [period, band] : course_bands)
      by_period.try_emplace(period, courses, no_band).first->second[course] = band;
    ++course;
  }
  periods = static_cast<int>(by_period.size());
  for (const auto& [period, row] : by_period) bands.insert(bands.end(), row.begin(), row.end());
}

}  // namespace geo
