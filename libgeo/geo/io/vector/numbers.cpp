#include "geo/io/vector/numbers.hpp"

#include <cmath>

#include "geo/core/limits.hpp"
#include "geo/io/table.hpp"
#include "geo/io/vector/class_field.hpp"

namespace geo::io {
namespace {

constexpr std::size_t most_named_rows = 20;
/// Beyond it, sums of squares overflow; and it is a fill value rather than a measurement.
constexpr double largest_quantity = 1e16;

/// "rows 3, 7 and 2 more".
std::string list_rows(const FeatureTable& table, std::vector<std::string> rows) {
  const std::size_t count = rows.size();
  rows.resize(std::min(count, most_named_rows));
  return fmt::format("{}{} {}{}", table.is_table ? "row" : "feature", count > 1 ? "s" : "", join(rows),
                     count > rows.size() ? fmt::format(" and {} more", count - rows.size()) : "");
}

}  // namespace

std::optional<double> number_in(const std::string& cell) {
  const auto plain = parse_number(cell);
  const bool is_date = std::ranges::count(cell, '.') == 2 && cell.rfind('.') - cell.find('.') <= 3;  // 14.09.2013
  return plain || is_date ? plain : parse_cell_number(cell);
}

float NumberReader::read(const std::string& cell, const std::string& column) {
  const auto number = is_missing(cell) ? NAN : number_in(cell);
  if (!number) throw InputError("the column {} of {} holds '{:.40}', which is not a number", column, table_, cell);
  if (doubts_points_ && has_point_as_for_thousands(cell)) {
    throw InputError(
        "the point of '{}' in {} could mark decimals or thousands; save the numbers without thousands marks, or with "
        "commas between the cells",
        cell, table_);
  }
  if (const std::size_t mark = cell.find_last_of(".,"); mark != std::string::npos && !std::isnan(*number)) {
    (cell[mark] == ',' ? with_comma_ : with_point_) = cell;
    has_decimal_comma_ |= cell[mark] == ',' && (cell.size() != mark + 4 || std::abs(*number) < 1);
  }
  const auto value = static_cast<float>(*number);
  return std::abs(value) < limits::float_fill ? value : NAN;
}

void NumberReader::check() const {
  if (with_comma_.empty() || (with_point_.empty() && has_decimal_comma_)) return;
  throw InputError(
      "the comma of '{}' in {} could mark decimals or thousands{}; save the numbers without thousands marks",
      with_comma_, table_, with_point_.empty() ? "" : fmt::format(", since it also has '{}'", with_point_));
}

QuantityFields read_quantities(const FeatureTable& table, const LabelSpec& spec, Warnings& warnings) {
  QuantityFields result{{{}, Matrix(table.features.size(), static_cast<int>(spec.quantities.size()))},
                        std::vector(table.features.size(), true)};
  NumberReader numbers(table);
  std::vector<std::string> faults;
  for (int column = 0; column < result.values.columns; ++column) {
    const std::size_t field = choose_field(table, {.field = spec.quantities[column]});
    const std::string& name = table.fields[field].name;
    if (std::ranges::count(result.names, name) > 0) throw UsageError("{} lists {} twice", option("field"), name);
    result.names.push_back(name);
    std::vector<std::string> texts;
    std::vector<std::string> gaps;
    for (std::size_t row = 0; row < table.features.size(); ++row) {
      const Feature& feature = table.features[row];
      const std::string& cell = feature.values[field];
      const std::optional<double> number = number_in(cell);
      if (is_missing(cell) || (number && (number == spec.nodata || !(std::abs(*number) < largest_quantity)))) {
        gaps.push_back(feature.title());
        result.is_complete[row] = false;
      } else if (number) {
        result.values.row(row)[column] = numbers.read(cell, name);
      } else {
        texts.push_back(fmt::format("{} ('{:.20}')", feature.title(), cell));
      }
    }
    const std::string subject = fmt::format("the field '{}' of {}", name, table.name);
    if (gaps.size() == table.features.size()) throw InputError("{} is empty", subject);
    if (!gaps.empty()) warnings.add("{} has no value in {}; left out", subject, list_rows(table, gaps));
    if (!texts.empty())
      faults.push_back(fmt::format("{} has text in {}{}", subject, list_rows(table, texts),
                                   gaps.empty() ? "" : ", and no value in " + list_rows(table, gaps)));
  }
  if (!faults.empty())
    throw InputError("{}; write a number there, or nothing to leave the plot out", join(faults, "; "));
  numbers.check();
  return result;
}

}  // namespace geo::io
