#include "geo/io/legends/legend_file.hpp"

#include <cpl_minixml.h>

#include <cmath>
#include <filesystem>

#include "geo/core/error.hpp"
#include "geo/core/text.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/table.hpp"
#include "geo/io/text_file.hpp"

namespace geo::io {
namespace {

constexpr std::string_view qml_head =
    "<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>\n<!-- Written by landsift -->\n";

/// `place` says where in which file the entry stands.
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

/// A paletted raster style has paletteEntry elements, a pseudocolour one items.
void collect_entries(const CPLXMLNode* node, const std::string& path, Legend& legend) {
  for (; node; node = node->psNext) {
    if (node->eType != CXT_Element) continue;
    const std::string_view tag = node->pszValue;
    const auto attribute = [&](const char* name) { return trim(CPLGetXMLValue(node, name, "")); };
    if ((tag == "paletteEntry" || tag == "item") && !attribute("color").empty()) {
      add_entry(legend, path, attribute("value"), attribute("label"), attribute("color"));
    }
    collect_entries(node->psChild, path, legend);
  }
}

Legend read_qml_legend(const std::string& path) {
  const GdalErrors errors;
  const Handle<CPLXMLNode*, CPLDestroyXMLNode> root(CPLParseXMLString(read_text(path).c_str()));
  if (!root) throw InputError("{} is not a QGIS style: {}", path, errors.failure());
  Legend legend;
  collect_entries(root.get(), path, legend);
  return legend;
}

}  // namespace

Legend load_legend(const std::string& name_or_path, const std::string& encoding) {
  if (auto legend = built_in_legend(name_or_path)) return *legend;
  const std::filesystem::path path = name_or_path;
  if (!path.has_extension() && !exists(path)) {
    throw UsageError("--legend takes a file, corine, nlcd or worldcover, not '{}'", name_or_path);
  }
  Legend legend =
      casefold(path.extension().string()) == ".qml" ? read_qml_legend(path) : read_csv_legend(path, encoding);
  if (legend.empty()) throw InputError("{} lists no classes of a raster", name_or_path);
  return legend;
}

std::string to_qml(const Legend& legend) {
  std::string entries;
  for (const LandClass& land_class : legend) {
    entries += fmt::format("        <paletteEntry value=\"{}\" color=\"{}\" alpha=\"255\" label=\"{}\"/>\n",
                           land_class.id, to_hex(land_class.shade()), escape_markup(land_class.label()));
  }
  return fmt::format(R"({}<qgis version="3.22.0" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="paletted" band="1" opacity="1" alphaBand="-1">
      <colorPalette>
{}      </colorPalette>
    </rasterrenderer>
  </pipe>
</qgis>
)",
                     qml_head, entries);
}

bool is_own_qml(const std::string& path) { return read_bytes(path, qml_head.size()) == qml_head; }

}  // namespace geo::io
