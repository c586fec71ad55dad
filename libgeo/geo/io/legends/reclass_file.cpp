#include "geo/io/legends/reclass_file.hpp"

#include <cmath>

#include "geo/core/limits.hpp"
#include "geo/io/table.hpp"
#include "geo/io/text_file.hpp"

namespace geo::io {
namespace {

/// An id in plain digits, however a spreadsheet wrote it; a name as it is. Text such as "1.1" is a name.
std::string plain_class(const std::string& cell, const std::string& place) {
  const auto id = to_class_id(parse_cell_number(cell).value_or(NAN));
  const std::size_t mark = cell.find_first_of(".,");
  if (mark != std::string::npos && cell.size() == mark + 4 && parse_cell_number(cell))
    throw InputError("{}: '{}' could be a decimal or in thousands; write an id in digits alone", place, cell);
  return id ? std::to_string(*id) : cell;
}

}  // namespace

ReclassTable read_reclass_table(const std::string& path, const std::string& encoding) {
  const auto is_header = [](const std::vector<std::string>& header) {
    return find_column(header, {"from"}) && find_column(header, {"to"});
  };
  const auto table = parse_csv(read_text(path, encoding), is_header, path);
  if (!table) throw InputError("{} has no header row with the columns from and to", path);
  if (table->rows.empty()) throw InputError("{} lists no classes", path);
  if (table->rows.size() > limits::classes)
    throw InputError("{} has more rows than the limit of {} classes", path, with_commas(limits::classes));
  ReclassTable result{path};
  for (const Table::Row& row : table->rows) {
    const auto cell = [&](std::initializer_list<std::string_view> titles) {
      const auto column = find_column(table->header, titles);
      return column ? row.cells[*column] : "";
    };
    const std::string place = fmt::format("{}, line {}", path, row.line);
    const std::string to = cell({"to"});
    const std::string colour = cell({"color", "colour"});
    if (cell({"from"}).empty()) throw InputError("{}: 'from' is empty", place);
    if (!is_missing(colour) && !parse_colour(colour))
      throw InputError("{}: '{}' is not a colour such as #1b7837", place, colour);
    result.rows.push_back({row.line, plain_class(cell({"from"}), place),
                           is_missing(to) || casefold(to) == "nodata" ? "" : plain_class(to, place),
                           cell({"to_name", "new_name"}), parse_colour(colour)});
  }
  return result;
}

}  // namespace geo::io
