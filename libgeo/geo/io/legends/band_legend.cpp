#include "geo/io/legends/band_legend.hpp"

#include <cpl_string.h>

#include <cmath>

#include "geo/core/error.hpp"
#include "geo/core/text.hpp"
#include "geo/io/legends/attribute_table.hpp"
#include "geo/io/legends/qgis_style.hpp"

namespace geo::io {
namespace {

constexpr std::string_view name_prefix = "CLASS_";
constexpr std::string_view colour_prefix = "COLOR_";
constexpr const char* made_up_key = "IDS_FROM_NAMES";
constexpr ClassId largest_category = 65535;

Colour from_channels(int red, int green, int blue) { return (red & 255) << 16 | (green & 255) << 8 | (blue & 255); }
short channel(Colour colour, int index) { return static_cast<short>(colour >> (16 - 8 * index) & 255); }

/// With standard titles for the columns whose use is declared.
Table table_of(GDALRasterAttributeTableH attributes) {
  const std::map<GDALRATFieldUsage, const char*> titles{
      {GFU_MinMax, "value"}, {GFU_Name, "name"},   {GFU_Red, "red"},         {GFU_Green, "green"},
      {GFU_Blue, "blue"},    {GFU_Alpha, "alpha"}, {GFU_PixelCount, "count"}};
  Table table{.rows = std::vector<Table::Row>(GDALRATGetRowCount(attributes))};
  for (int column = 0; column < GDALRATGetColumnCount(attributes); ++column) {
    const auto known = titles.find(GDALRATGetUsageOfCol(attributes, column));
    table.header.emplace_back(known == titles.end() ? GDALRATGetNameOfCol(attributes, column) : known->second);
    for (int row = 0; row < std::ssize(table.rows); ++row)
      table.rows[row].cells.push_back(trim(GDALRATGetValueAsString(attributes, row, column)));
  }
  return table;
}

/// rioxarray writes a map's attributes to its file and not to its band. The band's own come last, and so prevail.
std::map<std::string, std::string> metadata_of(GDALRasterBandH band) {
  std::map<std::string, std::string> items;
  for (GDALMajorObjectH owner : {GDALGetBandDataset(band), band}) {
    for (CSLConstList item = GDALGetMetadata(owner, nullptr); item && *item; ++item) {
      const std::string_view text = *item;
      if (const std::size_t equals = text.find('='); equals != std::string_view::npos)
        items[std::string(text.substr(0, equals))] = text.substr(equals + 1);
    }
  }
  return items;
}

/// Those whose keys are the prefix and a class's id.
std::map<ClassId, std::string> numbered_items(GDALRasterBandH band, std::string_view prefix) {
  std::map<ClassId, std::string> items;
  for (const auto& [key, value] : metadata_of(band)) {
    if (!key.starts_with(prefix)) continue;
    if (const auto id = to_class_id(parse_number(key.substr(prefix.size())).value_or(NAN))) items[*id] = value;
  }
  return items;
}

}  // namespace

Legend read_band_legend(GDALRasterBandH band, const std::string& path) {
  Legend legend;
  const auto set_name = [&](ClassId id, std::string_view name) {
    if (!name.empty()) legend.set(overlay(legend.get(id), {id, trim(name)}));
  };
  if (GDALColorTableH palette = GDALGetRasterColorTable(band)) {
    for (int id = 0; id < GDALGetColorEntryCount(palette); ++id) {
      const GDALColorEntry* entry = GDALGetColorEntry(palette, id);
      legend.set({.id = id, .colour = from_channels(entry->c1, entry->c2, entry->c3)});
    }
  }
  for (const auto& [id, name] : numbered_items(band, name_prefix)) set_name(id, name);
  for (const auto& [id, colour] : numbered_items(band, colour_prefix))
    legend.set(overlay(legend.get(id), {.id = id, .colour = parse_colour(colour)}));
  if (GDALRasterAttributeTableH table = GDALGetDefaultRAT(band)) add_attributes(table_of(table), legend);
  CSLConstList categories = GDALGetRasterCategoryNames(band);
  for (ClassId id = 0; categories && categories[id]; ++id) set_name(id, categories[id]);

  const auto has_names = [&] { return std::ranges::any_of(legend, &LandClass::is_named); };
  if (!has_names()) add_attributes(esri_table_of(path), legend);
  for (const LandClass& styled : has_names() ? Legend() : read_style_beside(path))
    legend.set(overlay(legend.get(styled.id), styled));

  std::vector<LandClass> classes(legend.begin(), legend.end());
  for (LandClass& land_class : classes) {
    if (land_class.name == std::to_string(land_class.id)) land_class.name.clear();
  }
  for (const std::string& word : split(metadata_of(band)[made_up_key], ",")) {
    if (const ClassId id = std::atoi(word.c_str()); legend.find(id)) classes[legend.index_of(id)].id_is_made_up = true;
  }
  return Legend(std::move(classes));
}

void embed_legend(GDALRasterBandH band, const Legend& legend) {
  const GDALDataType type = GDALGetRasterDataType(band);
  if (type == GDT_Byte || type == GDT_UInt16) {
    const Handle<GDALColorTableH, GDALDestroyColorTable> palette(GDALCreateColorTable(GPI_RGB));
    for (const LandClass& land_class : legend) {
      const Colour colour = land_class.shade();
      const GDALColorEntry entry{channel(colour, 0), channel(colour, 1), channel(colour, 2), 255};
      GDALSetColorEntry(palette.get(), land_class.id, &entry);
    }
    GDALSetRasterColorTable(band, palette.get());
  }
  std::vector<std::string> made_up;
  CPLStringList items;
  for (const LandClass& land_class : legend) {
    if (!land_class.name.empty())
      items.AddString(fmt::format("{}{}={}", name_prefix, land_class.id, land_class.name).c_str());
    if (land_class.id_is_made_up) made_up.push_back(std::to_string(land_class.id));
  }
  if (!made_up.empty()) items.AddNameValue(made_up_key, join(made_up, ",").c_str());
  GDALSetMetadata(band, items.List(), nullptr);
}

void attach_class_table(GDALRasterBandH band, const Legend& legend, const Census& census) {
  if (legend[0].id >= 0 && legend[legend.size() - 1].id <= largest_category) {
    CPLStringList names;
    for (ClassId id = 0; id <= legend[legend.size() - 1].id; ++id) {
      const LandClass* known = legend.find(id);
      names.AddString(known ? known->label().c_str() : "");
    }
    GDALSetRasterCategoryNames(band, names.List());
  }
  const Handle<GDALRasterAttributeTableH, GDALDestroyRasterAttributeTable> owner(GDALCreateRasterAttributeTable());
  GDALRasterAttributeTableH table = owner.get();
  GDALRATCreateColumn(table, "Value", GFT_Integer, GFU_MinMax);
  GDALRATCreateColumn(table, "Name", GFT_String, GFU_Name);
  GDALRATCreateColumn(table, "Red", GFT_Integer, GFU_Red);
  GDALRATCreateColumn(table, "Green", GFT_Integer, GFU_Green);
  GDALRATCreateColumn(table, "Blue", GFT_Integer, GFU_Blue);
  GDALRATCreateColumn(table, "Count", GFT_Real, GFU_PixelCount);
  if (census.knows_areas()) GDALRATCreateColumn(table, "Area_ha", GFT_Real, GFU_Generic);
  GDALRATSetRowCount(table, static_cast<int>(legend.size()));
  for (int row = 0; row < std::ssize(legend); ++row) {
    const LandClass& land_class = legend[row];
    const Cover cover = census.of(land_class.id);
    GDALRATSetValueAsInt(table, row, 0, land_class.id);
    GDALRATSetValueAsString(table, row, 1, land_class.label().c_str());
    for (int i = 0; i < 3; ++i) GDALRATSetValueAsInt(table, row, 2 + i, channel(land_class.shade(), i));
    GDALRATSetValueAsDouble(table, row, 5, static_cast<double>(cover.pixels));
    if (census.knows_areas()) GDALRATSetValueAsDouble(table, row, 6, std::round(cover.hectares * 1e6) / 1e6);
  }
  GDALSetDefaultRAT(band, table);
}

}  // namespace geo::io
