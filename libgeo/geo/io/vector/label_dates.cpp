#include "geo/io/vector/label_dates.hpp"

#include <regex>
#include <set>

#include "geo/core/error.hpp"
#include "geo/features/composite/calendar.hpp"
#include "geo/io/table.hpp"
#include "geo/io/vector/clipping.hpp"

namespace geo::io {
namespace {

using namespace std::chrono;

constexpr days one_year{365};

struct DaySpan {
  sys_days first;
  sys_days last;

  days length() const { return last - first + days(1); }
};

/// All the days that a cell may mean: 2023 is a year, and 01/02/2023 either of two days. None if it is no date.
std::optional<DaySpan> days_meant_by(const std::string& cell) {
  static const std::regex crop_year(R"(((?:19|20)\d\d)[-/]((?:19|20)\d\d|1[3-9]|[2-9]\d))");
  static const std::regex year_last(R"((\d\d?)[-/.](\d\d?)[-/.]((?:19|20)\d\d)(?:[T ].*)?)");
  static const std::regex any_year(R"((?:^|[^\d.,])((?:19|20)\d\d)(?:[.,]0+)?(?![\d.,]))");
  constexpr std::size_t longest_date = 40;
  if (cell.empty() || cell.size() > longest_date) return std::nullopt;
  std::smatch found;
  const auto number = [&](int group) { return std::stoi(found[group]); };
  if (std::regex_match(cell, found, crop_year))
    return DaySpan{year(number(1)) / July / 1, year(number(1) + 1) / June / 30};
  if (std::regex_match(cell, found, year_last)) {
    std::set<sys_days> readings;
    for (const Date date : {year(number(3)) / number(2) / number(1), year(number(3)) / number(1) / number(2)}) {
      if (date.ok()) readings.insert(date);
    }
    if (!readings.empty()) return DaySpan{*readings.begin(), *readings.rbegin()};
  }
  if (const auto first = read_limit(cell, false)) return DaySpan{*first, read_limit(cell, true).value()};
  if (!std::regex_search(cell, found, any_year)) return std::nullopt;
  return DaySpan{year(number(1)) / January / 1, year(number(1)) / December / 31};
}

/// A spreadsheet may save a date as a count of days. Under a title that does not say "date", that may be anything.
std::string date_cell(const FeatureTable& table, const Feature& feature, std::size_t field) {
  constexpr sys_days day_zero = 1899y / December / 30;
  const std::string& cell = feature.values[field];
  const double count = parse_cell_number(cell).value_or(0);
  const bool is_count_of_days = count >= 20'000 && count <= 80'000;
  if (!is_count_of_days || casefold(table.fields[field].name).find("date") == std::string::npos) return cell;
  return date_text(day_zero + days(static_cast<int>(count)));
}

/// "Start Date" and "startDate" are start_date too.
std::optional<std::size_t> find_title(const FeatureTable& table, const std::string& title) {
  const auto letters = [](const std::string& text) { return join(split(casefold(text), " _-."), ""); };
  for (std::size_t field = 0; field < table.fields.size(); ++field) {
    if (letters(table.fields[field].name) == letters(title)) return field;
  }
  return std::nullopt;
}

struct DateFields {
  std::size_t start = 0;
  std::size_t end = 0;  ///< the same, if one field tells all
};

std::optional<DateFields> find_date_fields(const FeatureTable& table, const LabelSpec& spec) {
  const std::vector<std::string>& named = spec.date_fields;
  if (named.size() == 1 && casefold(named[0]) == "none") return std::nullopt;
  if (named.size() > 2) throw UsageError("{} takes one field or two, as START,END", option("label-dates"));
  for (const std::string& name : named) {
    if (!table.find_field(name))
      throw UsageError("{} has no field '{}' for {}", table.name, name, option("label-dates"));
  }
  if (!named.empty()) return DateFields{*table.find_field(named.front()), *table.find_field(named.back())};

  for (const auto& [start_name, end_name] :
       {std::pair("start_date", "end_date"), {"from", "to"}, {"start", "end"}, {"year", "year"}}) {
    const auto start = find_title(table, start_name);
    const auto end = find_title(table, end_name);
    if (!start || !end || start == table.find_field(spec.field)) continue;
    const auto has_date = [&](const Feature& feature) {
      return days_meant_by(date_cell(table, feature, *start)).has_value();
    };
    if (std::ranges::any_of(table.features, has_date)) return DateFields{*start, *end};
  }
  return std::nullopt;
}

/// A label without a start or an end holds from long before, or until long after.
std::optional<DaySpan> span_of_label(const std::string& start, const std::string& end) {
  const auto first = days_meant_by(start);
  const auto last = days_meant_by(end);
  if (!first && !last) return std::nullopt;
  return DaySpan{first ? first->first : sys_days(year(1900) / January / 1),
                 last ? last->last : sys_days(year(2200) / January / 1)};
}

bool is_of_season(const DaySpan& label, const DaySpan& series) {
  // The day of a visit to the field tells only the year round the series.
  if (label.length() < days(28)) {
    const days margin = std::max(days(0), (one_year - series.length()) / 2);
    return label.last >= series.first - margin && label.first <= series.last + margin;
  }
  const DaySpan shared{std::max(label.first, series.first), std::min(label.last, series.last)};
  if (2 * shared.length() >= std::min(label.length(), series.length())) return true;
  // A season is named by the year in which it starts.
  const year start = Date(series.first).year();
  return Date(label.first) == start / January / 1 && Date(label.last) == start / December / 31;
}

bool may_touch(const Feature& feature, const Grid& grid) {
  return std::ranges::any_of(feature.shapes, [&](const Shape& shape) {
    const auto [low, high] = extent_of(shape);
    return high.x >= 0 && high.y >= 0 && low.x <= grid.width && low.y <= grid.height;
  });
}

}  // namespace

void check_label_dates(const FeatureTable& table, const LabelSpec& spec, const Grid& grid) {
  const auto fields = spec.season ? find_date_fields(table, spec) : std::nullopt;
  if (!fields) return;
  const DaySpan series{spec.season->first, spec.season->second};
  std::map<std::pair<std::string, std::string>, std::size_t> counts;  // by the text of their dates
  for (const Feature& feature : table.features) {
    if (may_touch(feature, grid))
      ++counts[{date_cell(table, feature, fields->start), date_cell(table, feature, fields->end)}];
  }

  const auto refuse = [&](const std::string& cause) {
    throw InputError(
        "{} has {}, by its field '{}', and the series is from {} to {}; keep those of its season with {} or, if they "
        "hold throughout, give {}",
        table.name, cause, table.fields[fields->start].name, date_text(series.first), date_text(series.last),
        option("where"), option("label-dates", "none"));
  };
  const auto text_of = [](const auto& dates) {
    return dates.first == dates.second ? dates.first : dates.first + " to " + dates.second;
  };
  std::size_t elsewhere = 0;
  std::string example;
  std::vector<std::pair<DaySpan, std::string>> spans;
  for (const auto& [dates, count] : counts) {
    const auto span = span_of_label(dates.first, dates.second);
    if (!span) continue;
    spans.emplace_back(*span, text_of(dates));
    if (is_of_season(*span, series)) continue;
    elsewhere += count;
    example = text_of(dates);
  }
  if (elsewhere > 0) refuse(fmt::format("{} of another season, such as {}", counted(elsewhere, "label"), example));
  if (spans.empty()) return;

  const auto [early, early_text] = std::ranges::min(spans, {}, [](const auto& own) { return own.first.last; });
  const auto [late, late_text] = std::ranges::max(spans, {}, [](const auto& own) { return own.first.first; });
  if (late.first >= early.last && late.first - early.first >= one_year)
    refuse(fmt::format("labels of several seasons, such as {} and {}", early_text, late_text));
}

}  // namespace geo::io
