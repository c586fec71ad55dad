#include "geo/io/output/point_writer.hpp"

#include <cpl_string.h>
#include <ogr_api.h>

#include <filesystem>
#include <set>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/core/text.hpp"
#include "geo/io/crs.hpp"
#include "geo/io/georeference.hpp"
#include "geo/io/vector/ogr.hpp"

namespace geo::io {
namespace {

GDALDriverH driver_for(const std::filesystem::path& path) {
  const GdalSettings settings;
  const std::string ending = casefold(path.extension().string());
  for (int i = 0; i < GDALGetDriverCount(); ++i) {
    GDALDriverH driver = GDALGetDriver(i);
    const auto about = [&](const char* key) { return text_or_empty(GDALGetMetadataItem(driver, key, nullptr)); };
    if (about(GDAL_DCAP_VECTOR).empty() || about(GDAL_DCAP_CREATE).empty()) continue;
    for (const std::string& known : split(about(GDAL_DMD_EXTENSIONS), " ")) {
      if (ending == '.' + known) return driver;
    }
  }
  throw UsageError("{} names no vector format; use an extension such as .gpkg, .shp, .geojson or .csv",
                   path.filename().string());
}

CPLStringList layer_options(const std::string& format, OGRSpatialReferenceH srs, OGRwkbGeometryType type) {
  CPLStringList options;
  if (format == "CSV" && type != wkbNone) options.AddString(type == wkbPoint ? "GEOMETRY=AS_XY" : "GEOMETRY=AS_WKT");
  if (format == "ESRI Shapefile") options.AddString("ENCODING=UTF-8");
  // GeoJSON can name a CRS only by its code; any other must become longitude and latitude.
  if (format == "GeoJSON" && srs && !OSRGetAuthorityCode(srs, nullptr)) options.AddString("RFC7946=YES");
  return options;
}

OGRwkbGeometryType geometry_type(const PointLayer& layer) {
  if (layer.geometries != PointLayer::Geometries::shapes)
    return layer.geometries == PointLayer::Geometries::points ? wkbPoint : wkbNone;
  std::set<OGRwkbGeometryType> types;
  for (std::size_t index = 0; index < layer.count; ++index) types.insert(collection_type(layer.record(index).shapes));
  return types.size() == 1 ? *types.begin() : wkbUnknown;
}

/// In all its layers.
std::size_t count_features(const std::string& path) {
  const GdalSettings quiet;
  const Dataset dataset(GDALOpenEx(path.c_str(), GDAL_OF_VECTOR, nullptr, nullptr, nullptr));
  std::size_t count = 0;
  for (int i = 0; dataset && i < GDALDatasetGetLayerCount(dataset.get()); ++i)
    count += std::max<GIntBig>(OGR_L_GetFeatureCount(GDALDatasetGetLayer(dataset.get(), i), TRUE), 0);
  return count;
}

}  // namespace

void check_vector_format(const std::string& path) { driver_for(path); }

void write_points(const std::string& path, const PointLayer& layer, const Grid& grid) {
  const GdalErrors errors;
  const std::filesystem::path file = path;
  const auto check = [&](bool succeeded) {
    if (!succeeded || errors.failed())
      throw OutputError("cannot write {}: {}", file.filename().string(), errors.failure());
  };
  GDALDriverH driver = driver_for(file);
  const std::string format = GDALGetDriverShortName(driver);
  Dataset dataset(GDALCreate(driver, path.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
  check(dataset != nullptr);
  const Srs srs = grid.crs.empty() ? nullptr : to_srs(grid.crs);
  const OGRwkbGeometryType type = geometry_type(layer);
  OGRLayerH target = GDALDatasetCreateLayer(dataset.get(), file.stem().c_str(), srs.get(), type,
                                            layer_options(format, srs.get(), type).List());
  check(target != nullptr);
  // A workbook has no geometries.
  const bool is_workbook = format == "XLSX" || format == "ODS";
  std::vector<PointLayer::Field> fields = layer.fields;
  const bool has_xy = is_workbook && type != wkbNone;
  if (has_xy) fields.insert(fields.begin(), {{"X", PointLayer::Type::real}, {"Y", PointLayer::Type::real}});
  for (const PointLayer::Field& field : fields) {
    constexpr OGRFieldType types[] = {OFTInteger, OFTReal, OFTString};
    const Handle<OGRFieldDefnH, OGR_Fld_Destroy> definition(
        OGR_Fld_Create(field.name.c_str(), types[static_cast<int>(field.type)]));
    check(OGR_L_CreateField(target, definition.get(), TRUE) == OGRERR_NONE);
  }

  const PixelTransform to_map(grid, {});
  check(OGR_L_StartTransaction(target) == OGRERR_NONE);
  for (std::size_t index = 0; index < layer.count; ++index) {
    throw_if_cancelled();
    const PointLayer::Record record = layer.record(index);
    const OgrFeature feature(OGR_F_Create(OGR_L_GetLayerDefn(target)));
    for (std::size_t i = 0; i < record.values.size(); ++i) {
      const int field = OGR_F_GetFieldIndex(feature.get(), layer.fields[i].name.c_str());
      if (const auto* number = std::get_if<double>(&record.values[i])) {
        OGR_F_SetFieldDouble(feature.get(), field, *number);
      } else if (const auto* text = std::get_if<std::string>(&record.values[i])) {
        OGR_F_SetFieldString(feature.get(), field,
                             (is_workbook || format == "CSV" ? defuse_formula(*text) : *text).c_str());
      } else {
        OGR_F_SetFieldNull(feature.get(), field);
      }
    }
    if (has_xy) {
      Point position = record.pixel;
      to_map.apply({&position, 1});
      OGR_F_SetFieldDouble(feature.get(), 0, position.x);
      OGR_F_SetFieldDouble(feature.get(), 1, position.y);
    }
    if (type == wkbPoint) {
      OGR_F_SetGeometryDirectly(feature.get(), to_geometry({Shape::Kind::point, {{record.pixel}}}, to_map).release());
    } else if (type != wkbNone && !is_workbook) {
      OGR_F_SetGeometryDirectly(feature.get(), to_collection(record.shapes, to_map).release());
    }
    check(OGR_L_CreateFeature(target, feature.get()) == OGRERR_NONE);
  }
  check(OGR_L_CommitTransaction(target) == OGRERR_NONE);
  dataset.reset();
  check(std::filesystem::exists(file));

  // Not all drivers notice a write that fails, so the points are counted again if GDAL reads the format.
  if (GDALGetMetadataItem(driver, GDAL_DCAP_OPEN, nullptr) && count_features(path) < layer.count)
    throw OutputError("cannot write {}: not all of its points read back; is the disk full?", file.filename().string());
}

}  // namespace geo::io
