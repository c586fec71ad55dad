#include "geo/io/legends/attribute_table.hpp"

#include <cmath>
#include <set>

#include "geo/core/text.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/vector/ogr.hpp"

namespace geo::io {
namespace {

using ColumnIndex = std::optional<std::size_t>;

bool has_word(const std::string& title, std::initializer_list<const char*> words) {
  return std::ranges::any_of(words,
                             [key = casefold(title)](const char* word) { return key.find(word) != std::string::npos; });
}

std::optional<ClassId> id_in_cell(const std::string& cell) { return to_class_id(parse_number(cell).value_or(NAN)); }

/// None if the rows' own numbers are the ids, as in an ERDAS file.
ColumnIndex id_column(const Table& table) {
  const auto holds_ids = [&](std::size_t column) {
    std::set<std::optional<ClassId>> seen{std::nullopt};
    return std::ranges::all_of(
        table.rows, [&](const Table::Row& row) { return seen.insert(id_in_cell(row.cells[column])).second; });
  };
  if (const ColumnIndex titled = find_column(table.header, {"value"})) return titled;
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    const bool is_other = has_word(table.header[column], {"count", "histogram", "area", "red", "green", "blue",
                                                          "opacity", "alpha", "oid", "objectid", "rowid", "fid"});
    if (!is_other && holds_ids(column)) return column;
  }
  return std::nullopt;
}

ColumnIndex name_column(const Table& table) {
  std::vector<std::size_t> texts;
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    const auto is_text = [&](const Table::Row& row) {
      return !row.cells[column].empty() && !parse_number(row.cells[column]);
    };
    if (std::ranges::any_of(table.rows, is_text) && !has_word(table.header[column], {"color", "colour", "rgb", "hex"}))
      texts.push_back(column);
  }
  for (const char* word : {"name", "label", "class"}) {
    const auto found =
        std::ranges::find_if(texts, [&](std::size_t column) { return has_word(table.header[column], {word}); });
    if (found != texts.end()) return *found;
  }
  return texts.empty() ? ColumnIndex() : texts[0];
}

/// Of each row. Channels run to 255, or to 1 if none in the table is larger.
std::vector<std::optional<Colour>> colours_in(const Table& table) {
  std::vector<double> levels;
  for (const Table::Row& row : table.rows) {
    for (const char* channel : {"red", "green", "blue"}) {
      const ColumnIndex column = find_column(table.header, {channel});
      if (!column) return std::vector<std::optional<Colour>>(table.rows.size());
      levels.push_back(std::clamp(parse_number(row.cells[*column]).value_or(0), 0.0, 255.0));
    }
  }
  const double factor = std::ranges::any_of(levels, [](double level) { return level > 1; }) ? 1 : 255;
  const auto at = [&](std::size_t i) { return static_cast<Colour>(std::lround(levels[i] * factor)); };
  std::vector<std::optional<Colour>> colours;
  for (std::size_t i = 0; i < levels.size(); i += 3) colours.emplace_back(at(i) << 16 | at(i + 1) << 8 | at(i + 2));
  return colours;
}

}  // namespace

void add_attributes(const Table& table, Legend& legend) {
  const ColumnIndex ids = id_column(table);
  const ColumnIndex names = name_column(table);
  const auto colours = colours_in(table);
  for (int row = 0; row < std::ssize(table.rows); ++row) {
    const std::vector<std::string>& cells = table.rows[row].cells;
    if (const auto id = ids ? id_in_cell(cells[*ids]) : row)
      legend.set(overlay(legend.get(*id), {*id, names ? cells[*names] : "", colours[row]}));
  }
}

Table esri_table_of(const std::string& raster) {
  const std::string path = raster + ".vat.dbf";
  if (VSIStatBufL about{}; is_remote(raster) || VSIStatL(path.c_str(), &about) != 0) return {};
  const Dataset dataset = open_dataset(path, GDAL_OF_VECTOR);
  const std::vector<Table::Row> rows = rows_of(GDALDatasetGetLayer(dataset.get(), 0));
  return {rows[0].cells, {rows.begin() + 1, rows.end()}};
}

}  // namespace geo::io
