#include "geo/io/output/layer_style.hpp"

#include <filesystem>

#include "geo/io/legends/qgis_style.hpp"
#include "geo/io/text_file.hpp"
#include "geo/io/vector/ogr.hpp"

namespace geo::io {
namespace {

namespace fs = std::filesystem;

void embed(const std::string& path, const std::string& qml) {
  const GdalErrors errors;
  Dataset dataset = open_dataset(path, GDAL_OF_VECTOR | GDAL_OF_UPDATE);
  OGRLayerH layer = GDALDatasetGetLayer(dataset.get(), 0);
  // These are the columns that QGIS makes, so that it can save further styles there.
  const std::pair<const char*, const char*> cells[] = {{"f_table_catalog", ""},
                                                       {"f_table_schema", ""},
                                                       {"f_table_name", OGR_L_GetName(layer)},
                                                       {"f_geometry_column", OGR_L_GetGeometryColumn(layer)},
                                                       {"styleName", "classes"},
                                                       {style_column, qml.c_str()},
                                                       {"styleSLD", ""},
                                                       {"useAsDefault", "1"},
                                                       {"description", ""},
                                                       {"owner", ""},
                                                       {"ui", ""},
                                                       {"update_time", ""}};
  OGRLayerH styles = GDALDatasetCreateLayer(dataset.get(), style_table, nullptr, wkbNone, nullptr);
  if (styles) {
    for (const auto& [name, value] : cells) {
      const OGRFieldType type = name == std::string_view("useAsDefault") ? OFTInteger : OFTString;
      OGR_L_CreateField(styles, Handle<OGRFieldDefnH, OGR_Fld_Destroy>(OGR_Fld_Create(name, type)).get(), TRUE);
    }
    const OgrFeature row(OGR_F_Create(OGR_L_GetLayerDefn(styles)));
    for (int field = 0; const auto& [name, value] : cells) OGR_F_SetFieldString(row.get(), field++, value);
    if (OGR_L_CreateFeature(styles, row.get()) != OGRERR_NONE) styles = nullptr;
  }
  dataset.reset();
  if (!styles || errors.failed())
    throw OutputError("cannot write {}: {}", fs::path(path).filename().string(), errors.failure());
}

}  // namespace

void add_style(const std::string& staged, const std::string& path, const std::string& qml, Warnings& warnings) {
  if (ending_of(path) == ".gpkg") return embed(staged, qml);
  const fs::path place = fs::path(path).replace_extension(".qml");
  if (fs::exists(place)) {
    const std::string there = read_bytes(place.string());
    if (!fs::exists(path) || !is_own_qml(there) || there.find("<renderer-v2") == std::string::npos)
      return warnings.add_about_run("{} is another style, and is kept; for a style of its own, give {} another name",
                                    place.string(), path);
  }
  write_bytes(fs::path(staged).replace_extension(".qml").string(), qml);
}

}  // namespace geo::io
