#include "geo/io/output/point_writer.hpp"

#include <cpl_string.h>
#include <ogr_api.h>

#include <filesystem>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/core/text.hpp"
#include "geo/io/crs.hpp"
#include "geo/io/georeference.hpp"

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

CPLStringList layer_options(const std::string& format, OGRSpatialReferenceH srs) {
  CPLStringList options;
  if (format == "CSV") options.AddString("GEOMETRY=AS_XY");
  if (format == "ESRI Shapefile") options.AddString("ENCODING=UTF-8");
  // GeoJSON can name a CRS only by its code; any other must become longitude and latitude.
  if (format == "GeoJSON" && srs && !OSRGetAuthorityCode(srs, nullptr)) options.AddString("RFC7946=YES");
  return options;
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
  OGRLayerH target = GDALDatasetCreateLayer(dataset.get(), file.stem().c_str(), srs.get(), wkbPoint,
                                            layer_options(format, srs.get()).List());
  check(target != nullptr);
  for (const PointLayer::Field& field : layer.fields) {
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
    const Handle<OGRFeatureH, OGR_F_Destroy> feature(OGR_F_Create(OGR_L_GetLayerDefn(target)));
    for (std::size_t i = 0; i < record.values.size(); ++i) {
      const int field = OGR_F_GetFieldIndex(feature.get(), layer.fields[i].name.c_str());
      if (const auto* number = std::get_if<double>(&record.values[i])) {
        OGR_F_SetFieldDouble(feature.get(), field, *number);
      } else if (const auto* text = std::get_if<std::string>(&record.values[i])) {
        const bool spreadsheet = format == "CSV" || format == "XLSX" || format == "ODS";
        OGR_F_SetFieldString(feature.get(), field, (spreadsheet ? defuse_formula(*text) : *text).c_str());
      } else {
        OGR_F_SetFieldNull(feature.get(), field);
      }
    }
    Point position = record.pixel;
    to_map.apply({&position, 1});
    OGRGeometryH point = OGR_G_CreateGeometry(wkbPoint);
    OGR_G_SetPoint_2D(point, 0, position.x, position.y);
    OGR_F_SetGeometryDirectly(feature.get(), point);
    check(OGR_L_CreateFeature(target, feature.get()) == OGRERR_NONE);
  }
  check(OGR_L_CommitTransaction(target) == OGRERR_NONE);
  dataset.reset();
  check(std::filesystem::exists(file));

  // The text formats do not all notice a full disk, so the points are counted again.
  dataset.reset(GDALOpenEx(path.c_str(), GDAL_OF_VECTOR, nullptr, nullptr, nullptr));
  OGRLayerH written = dataset ? GDALDatasetGetLayer(dataset.get(), 0) : nullptr;
  if (format == "CSV" || format == "GeoJSON")
    check(written && OGR_L_GetFeatureCount(written, TRUE) == static_cast<GIntBig>(layer.count));
}

}  // namespace geo::io
