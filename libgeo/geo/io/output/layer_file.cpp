#include "geo/io/output/layer_file.hpp"

#include <cpl_string.h>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/core/text.hpp"

namespace geo::io {
namespace {

CPLStringList layer_options(const std::string& format, OGRSpatialReferenceH srs, OGRwkbGeometryType type) {
  CPLStringList options;
  if (format == "CSV" && type != wkbNone) options.AddString(type == wkbPoint ? "GEOMETRY=AS_XY" : "GEOMETRY=AS_WKT");
  if (format == "ESRI Shapefile") options.AddString("ENCODING=UTF-8");
  // GeoJSON can name a CRS only by its code; any other must become longitude and latitude.
  if (format == "GeoJSON" && srs && !OSRGetAuthorityCode(srs, nullptr)) options.AddString("RFC7946=YES");
  return options;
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

GDALDriverH LayerFile::driver_for(const std::filesystem::path& path) {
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

LayerFile::LayerFile(const std::string& path, OGRSpatialReferenceH srs, OGRwkbGeometryType type,
                     const std::string& id_column)
    : path_(path),
      driver_(driver_for(path)),
      format_(GDALGetDriverShortName(driver_)),
      is_workbook_(is_workbook(path)) {
  dataset_.reset(GDALCreate(driver_, path.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
  check(dataset_ != nullptr);
  CPLStringList options = layer_options(format_, srs, type);
  if (format_ == "GPKG" && !id_column.empty()) options.AddNameValue("FID", id_column.c_str());
  layer_ = GDALDatasetCreateLayer(dataset_.get(), path_.stem().string().c_str(), srs, type, options.List());
  check(layer_ != nullptr);
}

void LayerFile::check(bool succeeded) const {
  if (!succeeded || errors_.failed())
    throw OutputError("cannot write {}: {}", path_.filename().string(), errors_.failure());
}

int LayerFile::add_field(OGRFieldDefnH definition) {
  check(OGR_L_CreateField(layer_, definition, TRUE) == OGRERR_NONE);
  return OGR_FD_GetFieldCount(OGR_L_GetLayerDefn(layer_)) - 1;
}

int LayerFile::add_fields(const std::vector<Column>& columns) {
  constexpr OGRFieldType types[] = {OFTInteger, OFTReal, OFTString, OFTInteger64};
  for (const Column& column : columns) {
    const std::string name = is_for_spreadsheets() ? defuse_formula(column.name) : column.name;
    const Handle<OGRFieldDefnH, OGR_Fld_Destroy> definition(
        OGR_Fld_Create(name.c_str(), types[static_cast<int>(column.type)]));
    add_field(definition.get());
  }
  return OGR_FD_GetFieldCount(OGR_L_GetLayerDefn(layer_)) - static_cast<int>(columns.size());
}

void LayerFile::set_values(OGRFeatureH feature, int first, const std::vector<Record::Value>& values) const {
  for (int field = first; const Record::Value& value : values) {
    if (const auto* number = std::get_if<double>(&value)) {
      OGR_F_SetFieldDouble(feature, field, *number);
    } else if (const auto* text = std::get_if<std::string>(&value)) {
      OGR_F_SetFieldString(feature, field, (is_for_spreadsheets() ? defuse_formula(*text) : *text).c_str());
    } else {
      OGR_F_SetFieldNull(feature, field);
    }
    ++field;
  }
}

void LayerFile::add(OGRFeatureH feature) {
  throw_if_cancelled();
  if (count_++ == 0) check(OGR_L_StartTransaction(layer_) == OGRERR_NONE);
  check(OGR_L_CreateFeature(layer_, feature) == OGRERR_NONE);
}

void LayerFile::finish() {
  if (count_ > 0) check(OGR_L_CommitTransaction(layer_) == OGRERR_NONE);
  dataset_.reset();
  check(std::filesystem::exists(path_));
  // Not all drivers notice a write that fails, so the features are counted again if GDAL reads the format.
  if (GDALGetMetadataItem(driver_, GDAL_DCAP_OPEN, nullptr) && count_features(path_.string()) < count_) {
    throw OutputError("cannot write {}: not all of its features read back; is the disk full?",
                      path_.filename().string());
  }
}

}  // namespace geo::io
