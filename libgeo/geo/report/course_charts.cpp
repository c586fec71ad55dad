#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geo/core/text.hpp"
#include "geo/report/charts.hpp"
#include "geo/scene/calendar.hpp"

namespace geo {
namespace {

constexpr std::size_t most_charts = 64;
constexpr std::size_t most_lines = 64;
constexpr std::size_t most_period_labels = 12;

/// One band or index, in each period.
struct Course {
  std::string name;
  std::vector<std::string> periods;
  std::vector<std::size_t> bands;
};

std::vector<Course> courses_of(const std::vector<std::string>& bands) {
  std::vector<Course> courses;
  for (std::size_t band = 0; band < bands.size(); ++band) {
    const auto [period, name] = split_period(bands[band]);
    if (name == bands[band]) continue;
    auto course = std::ranges::find(courses, name, &Course::name);
    if (course == courses.end()) course = courses.insert(course, {name});
    course->periods.push_back(period);
    course->bands.push_back(band);
  }
  std::erase_if(courses, [](const Course& course) { return course.bands.size() < 2; });
  return courses;
}

std::string chart(const Course& course, std::span<const Signatures::Spectrum> classes) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const auto& spectrum : classes) {
    for (const std::size_t band : course.bands) {
      low = std::min(low, spectrum.mean[band]);
      high = std::max(high, spectrum.mean[band]);
    }
  }
  const std::size_t count = course.bands.size();
  const auto x = [&](std::size_t period) {
    return 54 + 280 * static_cast<double>(period) / static_cast<double>(count - 1);
  };
  const auto y = [&](double value) { return 160 - 150 * (high > low ? (value - low) / (high - low) : 0.5); };

  std::string svg = R"(<path d="M48 4V166H338" fill="none" stroke="#888"/>)";
  const int decimals = high > low ? std::clamp(2 - static_cast<int>(std::ceil(std::log10(high - low))), 0, 5) : 2;
  for (const double value : {low, (low + high) / 2, high})
    svg += fmt::format(R"(<text x="44" y="{:.0f}" text-anchor="end">{}</text>)", y(value) + 3,
                       with_commas(value, decimals));
  for (std::size_t period = 0; period < count; period += (count + most_period_labels - 1) / most_period_labels) {
    svg += fmt::format(R"svg(<text transform="translate({:.0f} 175) rotate(-40)" text-anchor="end">{}</text>)svg",
                       x(period) + 3, course.periods[period]);
  }
  for (const auto& spectrum : classes) {
    std::string line;
    for (std::size_t period = 0; period < count; ++period)
      line += fmt::format("{:.1f},{:.1f} ", x(period), y(spectrum.mean[course.bands[period]]));
    svg += fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="2"><title>{}</title></polyline>)",
                       line, to_hex(spectrum.land_class.shade()), escape_markup(spectrum.land_class.label()));
  }
  return fmt::format(R"(<figure><figcaption>{}</figcaption><svg viewBox="0 0 344 218" role="img">{}</svg></figure>)",
                     escape_markup(course.name), svg);
}

}  // namespace

std::string course_charts(const Signatures& signatures) {
  const std::vector<Course> courses = courses_of(signatures.bands);
  if (courses.empty()) return "";
  const auto classes = std::span(signatures.classes).first(std::min(signatures.classes.size(), most_lines));
  std::string html = R"(<ul class="legend">)";
  for (const auto& spectrum : classes)
    html += fmt::format("<li>{}</li>", swatch(spectrum.land_class.shade(), spectrum.land_class.label()));
  html += R"(</ul><div class="spectra courses">)";
  for (const Course& course : std::span(courses).first(std::min(courses.size(), most_charts)))
    html += chart(course, classes);
  return html + "</div>";
}

}  // namespace geo
