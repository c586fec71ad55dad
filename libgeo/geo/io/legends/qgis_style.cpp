#include "geo/io/legends/qgis_style.hpp"

#include <cpl_minixml.h>
#include <zlib.h>

#include <filesystem>

#include "geo/core/error.hpp"
#include "geo/core/text.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/legends/legend_file.hpp"
#include "geo/io/table.hpp"
#include "geo/io/text_file.hpp"

namespace geo::io {
namespace {

using Xml = Handle<CPLXMLNode*, CPLDestroyXMLNode>;
using Elements = std::vector<const CPLXMLNode*>;

constexpr std::string_view doctype = "<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>\n";

/// The checksum tells a style that someone has edited since.
std::string with_signature(std::string_view body) {
  const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
  return fmt::format("{}<!-- Written by landsift, {:08x} -->\n{}", doctype, checksum, body);
}

/// Those with this tag, at any depth, among `node` and its later siblings.
Elements find_all(const CPLXMLNode* node, std::string_view tag) {
  Elements found;
  for (; node; node = node->psNext) {
    if (node->eType != CXT_Element) continue;
    if (node->pszValue == tag) found.push_back(node);
    std::ranges::copy(find_all(node->psChild, tag), std::back_inserter(found));
  }
  return found;
}

std::string attribute(const CPLXMLNode* element, const char* name) { return trim(CPLGetXMLValue(element, name, "")); }

Legend read_entries(const CPLXMLNode* root, std::string_view tag, const std::string& path) {
  Legend legend;
  for (const CPLXMLNode* entry : find_all(root, tag)) {
    if (!attribute(entry, "color").empty())
      add_entry(legend, path, attribute(entry, "value"), attribute(entry, "label"), attribute(entry, "color"));
  }
  return legend;
}

/// As "R,G,B". A symbol's properties are Option elements since QGIS 3.18, and prop elements before.
std::string colour_of(const CPLXMLNode* renderer, const std::string& symbol_name) {
  for (const CPLXMLNode* symbol : find_all(renderer->psChild, "symbol")) {
    if (attribute(symbol, "name") != symbol_name) continue;
    for (const auto& [tag, key, value] : {std::array{"Option", "name", "value"}, std::array{"prop", "k", "v"}}) {
      for (const CPLXMLNode* property : find_all(symbol->psChild, tag)) {
        const std::vector<std::string> channels = split(attribute(property, value), ",");
        if ((attribute(property, key) == "color" || attribute(property, key) == "line_color") && channels.size() >= 3)
          return join({channels[0], channels[1], channels[2]}, ",");
      }
    }
  }
  return "";
}

/// Categories of a text field get the ids from 1 up.
Legend read_categories(const CPLXMLNode* renderer, const std::string& path) {
  Elements categories = find_all(renderer->psChild, "category");
  std::erase_if(categories, [](const CPLXMLNode* category) { return is_missing(attribute(category, "value")); });
  const bool numbered = std::ranges::all_of(
      categories, [](const CPLXMLNode* category) { return parse_number(attribute(category, "value")).has_value(); });
  Legend legend;
  for (const CPLXMLNode* category : categories) {
    const std::string colour = colour_of(renderer, attribute(category, "symbol"));
    if (numbered) {
      add_entry(legend, path, attribute(category, "value"), attribute(category, "label"), colour);
    } else {
      legend.set({static_cast<ClassId>(legend.size() + 1), attribute(category, "value"), parse_colour(colour), true});
    }
  }
  return legend;
}

Xml parse_style(const std::string& path) {
  const GdalErrors errors;
  Xml root(CPLParseXMLString(read_text(path).c_str()));
  if (!root) throw InputError("{} is not a QGIS style: {}", path, errors.failure());
  return root;
}

}  // namespace

Legend read_qml(const std::string& path) {
  const Xml root = parse_style(path);
  if (const Elements renderers = find_all(root.get(), "renderer-v2"); !renderers.empty())
    return read_categories(renderers[0], path);
  const Legend palette = read_entries(root.get(), "paletteEntry", path);
  return palette.empty() ? read_entries(root.get(), "item", path) : palette;
}

Legend read_style_beside(const std::string& raster) try {
  const std::string path = std::filesystem::path(raster).replace_extension(".qml").string();
  return is_remote(raster) ? Legend() : read_entries(parse_style(path).get(), "paletteEntry", path);
} catch (const InputError&) {
  return {};  // there is none, or it is not of classes
}

std::string to_qml(const Legend& legend) {
  std::string entries;
  for (const LandClass& land_class : legend) {
    entries += fmt::format("        <paletteEntry value=\"{}\" color=\"{}\" alpha=\"255\" label=\"{}\"/>\n",
                           land_class.id, to_hex(land_class.shade()), escape_markup(land_class.label()));
  }
  return with_signature(fmt::format(R"(<qgis version="3.22.0" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="paletted" band="1" opacity="1" alphaBand="-1">
      <colorPalette>
{}      </colorPalette>
    </rasterrenderer>
  </pipe>
</qgis>
)",
                                    entries));
}

std::string to_polygon_qml(const Legend& legend, const std::string& field) {
  std::string categories;
  std::string symbols;
  for (std::size_t i = 0; i < legend.size(); ++i) {
    const Colour colour = legend[i].shade();
    categories += fmt::format("      <category value=\"{}\" symbol=\"{}\" render=\"true\" label=\"{}\"/>\n",
                              legend[i].id, i, escape_markup(legend[i].label()));
    symbols += fmt::format(
        R"(      <symbol type="fill" name="{}" alpha="1"><layer class="SimpleFill" enabled="1"><Option type="Map">
        <Option type="QString" name="color" value="{},{},{},255"/>
        <Option type="QString" name="outline_style" value="no"/>
      </Option></layer></symbol>
)",
        i, colour >> 16, colour >> 8 & 255, colour & 255);
  }
  return with_signature(fmt::format(R"(<qgis version="3.22.0" styleCategories="Symbology">
  <renderer-v2 type="categorizedSymbol" attr="{}">
    <categories>
{}    </categories>
    <symbols>
{}    </symbols>
  </renderer-v2>
  <layerGeometryType>2</layerGeometryType>
</qgis>
)",
                                    field, categories, symbols));
}

bool is_own_qml(const std::string& text) {
  // Earlier releases signed without a checksum.
  return text.starts_with(fmt::format("{}<!-- Written by landsift -->\n", doctype)) ||
         text == with_signature(text.substr(std::min(text.find("<qgis "), text.size())));
}

}  // namespace geo::io
