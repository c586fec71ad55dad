#include "geo/io/legends/legend_file.hpp"

#include <cmath>
#include <filesystem>
#include <regex>

#include "geo/core/error.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/text.hpp"
#include "geo/io/legends/qgis_style.hpp"
#include "geo/io/table.hpp"
#include "geo/io/text_file.hpp"

namespace geo::io {
namespace {

struct LegendColumns {
  std::optional<std::size_t> id, name, colour, red, green, blue;

  explicit LegendColumns(const std::vector<std::string>& header)
      : id(find_column(header, {"id", "value", "code", "class_id", "class id"})),
        name(find_column(header, {"name", "label", "class", "class_name", "class name"})),
        colour(find_column(header, {"color", "colour", "hex", "rgb"})),
        red(find_column(header, {"red", "r"})),
        green(find_column(header, {"green", "g"})),
        blue(find_column(header, {"blue", "b"})) {}
};

Legend read_csv_legend(const std::string& path, const std::string& encoding) {
  const auto is_header = [](const std::vector<std::string>& header) {
    const LegendColumns columns(header);
    return columns.id && (columns.name || columns.colour);
  };
  const auto table = parse_csv(read_text(path, encoding), is_header, path);
  if (!table) throw InputError("{} has no header row with the columns id, name and color", path);
  const LegendColumns columns(table->header);
  Legend legend;
  for (const Table::Row& row : table->rows) {
    const auto cell = [&](std::optional<std::size_t> column) { return column ? row.cells[*column] : ""; };
    const std::string channels = trim(join({cell(columns.red), cell(columns.green), cell(columns.blue)}, " "));
    add_entry(legend, fmt::format("{}, line {}", path, row.line), cell(columns.id), cell(columns.name),
              columns.colour ? cell(columns.colour) : channels);
  }
  return legend;
}

/// Lines of "value red green blue", and perhaps an opacity and a name.
Legend read_colour_map(const std::string& path, const std::string& encoding) {
  const std::regex entry(R"(([^\s,:]+)[\s,:]+(\d+[\s,:]+\d+[\s,:]+\d+)([\s,:]+\d+(?=$|[\s,:]))?[\s,:]*)");
  constexpr std::size_t longest_numbers = 100;
  Legend legend;
  for (const std::string& line : split(read_text(path, encoding), "\r\n")) {
    if (line.starts_with('#') || line.starts_with("INTERPOLATION") || line.starts_with("nv") ||
        line.starts_with("default"))
      continue;
    const std::string start = line.substr(0, longest_numbers);
    std::smatch parts;
    if (!std::regex_search(start, parts, entry, std::regex_constants::match_continuous))
      throw InputError("{}: '{:.60}' is not a value with its red, green and blue", path, line);
    add_entry(legend, path, parts[1], line.substr(parts.length()), join(split(parts.str(2), " \t,:"), ","));
  }
  return legend;
}

/// An id in plain digits, however a spreadsheet wrote it; a name as it is. Text such as "1.1" is a name.
std::string plain_class(const std::string& cell, const std::string& place) {
  const auto id = to_class_id(parse_cell_number(cell).value_or(NAN));
  const std::size_t mark = cell.find_first_of(".,");
  if (mark != std::string::npos && cell.size() == mark + 4 && parse_cell_number(cell))
    throw InputError("{}: '{}' could be a decimal or in thousands; write an id in digits alone", place, cell);
  return id ? std::to_string(*id) : cell;
}

}  // namespace

void add_entry(Legend& legend, const std::string& place, const std::string& id_text, const std::string& name,
               const std::string& colour_text) {
  const auto id = to_class_id(parse_cell_number(id_text).value_or(NAN));
  if (!id) throw InputError("{}: the id '{}' is not a whole number", place, id_text);
  if (const std::size_t mark = id_text.find_first_of(".,"); mark != std::string::npos && id_text.size() == mark + 4) {
    throw InputError("{}: the id '{}' could be {} or a thousand times that; write it in digits alone", place, id_text,
                     *id);
  }
  const LandClass entry{*id, name == id_text ? "" : name, parse_colour(colour_text)};
  if (!entry.colour && !colour_text.empty())
    throw InputError("{}: '{}' is not a colour such as #1b7837", place, colour_text);
  const LandClass* earlier = legend.find(*id);
  if (earlier && (earlier->name != entry.name || earlier->colour != entry.colour)) {
    throw InputError("{}: the id {} is listed twice", place, *id);
  }
  legend.set(entry);
}

Legend load_legend(const std::string& name_or_path, const std::string& encoding) {
  if (name_or_path.empty()) return {};
  if (auto legend = built_in_legend(name_or_path)) return *legend;
  const std::filesystem::path path = name_or_path;
  if (!path.has_extension() && !exists(path)) {
    throw UsageError("{} takes a file, corine, nlcd or worldcover, not '{}'", option("legend"), name_or_path);
  }
  const std::string ending = ending_of(name_or_path);
  Legend legend = ending == ".qml"   ? read_qml(name_or_path)
                  : ending == ".clr" ? read_colour_map(name_or_path, encoding)
                                     : read_csv_legend(name_or_path, encoding);
  if (legend.empty()) throw InputError("{} lists no classes", name_or_path);
  return legend;
}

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
