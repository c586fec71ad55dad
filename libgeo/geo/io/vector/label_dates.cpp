#include "geo/io/vector/label_dates.hpp"

#include <regex>
#include <set>

#include "geo/core/error.hpp"
#include "geo/features/composite/calendar.hpp"
#include "geo/io/table.hpp"

namespace geo::io {
namespace {

using namespace std::chrono;

/// All the days that a cell may mean: 2023 is a year, and 01/02/2023 either of two days. None if it is no date.
std::optional<DaySpan> days_meant_by(const std::string& cell) {
  static const std::regex crop_year(R"(((?:19|20)\d\d)[-/]((?:19|20)\d\d|1[3-9]|[2-9]\d))");
  static const std::regex year_last(R"((\d\d?)[-/.](\d\d?)[-/.]((?:19|20)\d\d)(?:[T ].*)?)");
  static const std::regex any_year(R"((?:^|[^\d.,])((?:19|20)\d\d)(?:[.,]0+)?(?![\d.,]))");
  static const std::regex year_first(R"(\d{4}[-/.]\d+[-/.]\d+.*)");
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
    if (readings.empty()) return std::nullopt;
    return DaySpan{*readings.begin(), *readings.rbegin()};
  }
  if (const auto first = read_limit(cell, false)) return DaySpan{*first, read_limit(cell, true).value()};
  if (std::regex_match(cell, year_first) || !std::regex_search(cell, found, any_year)) return std::nullopt;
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

/// A label without a start or an end holds from long before, or until long after. `label` is for messages.
std::optional<DaySpan> span_of_label(const std::string& start, const std::string& end, const std::string& label) {
  const auto days_of = [&](const std::string& cell) -> std::optional<DaySpan> {
    if (is_missing(cell) || cell == "0" || cell.starts_with("9999")) return std::nullopt;
    if (const auto days = days_meant_by(cell)) return days;
    throw InputError("{} has '{:.40}', which is no date; write it as 2018-03-14 or, to set all dates aside, give {}",
                     label, cell, option("label-dates", "none"));
  };
  const auto first = days_of(start);
  const auto last = days_of(end);
  if (!first && !last) return std::nullopt;
  const DaySpan span{first ? first->first : DaySpan::long_before, last ? last->last : DaySpan::long_after};
  if (span.last < span.first) throw InputError("{} ends on {}, before it starts on {}", label, end, start);
  return span;
}

}  // namespace

void read_label_dates(FeatureTable& table, const LabelSpec& spec) {
  const auto fields = find_date_fields(table, spec);
  if (!fields) return;
  std::map<std::pair<std::string, std::string>, std::optional<DaySpan>> by_text;
  for (Feature& feature : table.features) {
    const std::string start = date_cell(table, feature, fields->start);
    const std::string end = date_cell(table, feature, fields->end);
    const auto [known, is_new] = by_text.try_emplace({start, end});
    if (is_new) {
      const char* kind = table.is_table ? "row" : "feature";
      known->second = span_of_label(start, end, fmt::format("{} {} of {}", kind, feature.title(), table.name));
    }
    feature.dates = known->second;
  }
}

void keep_season_of_map(std::vector<FeatureTable>& layers, const LabelSpec& spec, Warnings& warnings) {
  std::set<DaySpan> spans;
  for (FeatureTable& layer : layers) {
    read_label_dates(layer, spec);
    for (const Feature& feature : layer.features) {
      if (feature.dates) spans.insert(*feature.dates);
    }
  }
  const auto of_map =
      assign_seasons({spec.file.name(), spans, spec.year_of_season}, {spec.season_of_map.value()}, warnings);
  if (of_map.size() == spans.size()) return;
  if (of_map.empty()) {
    throw InputError("the map is of {}, and {} of another season, such as {}; if it still holds, give {}",
                     spec.season_of_map->text(), spec.file.name(), spans.begin()->text(),
                     option("label-dates", "none"));
  }
  std::size_t others = 0;
  for (FeatureTable& layer : layers) {
    for (Feature& feature : layer.features) {
      feature.is_wanted = !feature.dates || of_map.contains(*feature.dates);
      if (!feature.is_wanted) ++others;
    }
  }
  warnings.add("{} of {} left out: of another season than the map, {}", counted(others, "feature"), spec.file.name(),
               spec.season_of_map->text());
}

}  // namespace geo::io
