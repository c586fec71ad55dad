#include "geo/io/output/vector_writer.hpp"

#include <cpl_string.h>
#include <ogr_api.h>

#include <array>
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

/// In the order of `Geometries`.
constexpr std::array geometry_types{wkbPoint,        wkbPolygon, wkbMultiPoint, wkbMultiLineString,
                                    wkbMultiPolygon, wkbUnknown, wkbNone};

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

bool is_workbook(const std::string& path) { return ending_of(path) == ".xlsx" || ending_of(path) == ".ods"; }

Geometries geometries_of(const std::vector<Record>& records) {
  std::set<OGRwkbGeometryType> types;
  for (const Record& record : records) {
    if (!record.shapes.empty()) types.insert(collection_type(record.shapes));
  }
  const auto* found = types.size() == 1 ? std::ranges::find(geometry_types, *types.begin()) : geometry_types.end();
  return found == geometry_types.end() ? Geometries::mixed : static_cast<Geometries>(found - geometry_types.begin());
}

struct VectorWriter::State {
  std::filesystem::path path;
  Geometries geometries;
  PixelTransform to_map;
  GDALDriverH driver = driver_for(path);
  std::string format = GDALGetDriverShortName(driver);
  bool is_workbook = io::is_workbook(path.string());
  GdalErrors errors;
  Dataset dataset;
  OGRLayerH layer = nullptr;
  int first_field = 0;
  std::size_t count = 0;

  void check(bool succeeded) const {
    if (!succeeded || errors.failed())
      throw OutputError("cannot write {}: {}", path.filename().string(), errors.failure());
  }

  std::string as_text(const std::string& text) const {
    return is_workbook || format == "CSV" ? defuse_formula(text) : text;
  }

  void add_field(const Column& column) const {
    constexpr OGRFieldType types[] = {OFTInteger, OFTReal, OFTString};
    const Handle<OGRFieldDefnH, OGR_Fld_Destroy> definition(
        OGR_Fld_Create(as_text(column.name).c_str(), types[static_cast<int>(column.type)]));
    check(OGR_L_CreateField(layer, definition.get(), TRUE) == OGRERR_NONE);
  }

  void place(OGRFeatureH feature, Record& record) const {
    if (geometries == Geometries::none) return;
    if (is_workbook) {
      Point position = record.pixel;
      to_map.apply({&position, 1});
      OGR_F_SetFieldDouble(feature, 0, position.x);
      OGR_F_SetFieldDouble(feature, 1, position.y);
    } else if (geometries == Geometries::point) {
      OGR_F_SetGeometryDirectly(feature, to_geometry({Shape::Kind::point, {{record.pixel}}}, to_map).release());
    } else if (geometries == Geometries::polygon) {
      OGR_F_SetGeometryDirectly(feature, to_geometry(std::move(record.shapes[0]), to_map).release());
    } else if (!record.shapes.empty()) {
      OGR_F_SetGeometryDirectly(feature, to_collection(record.shapes, to_map).release());
    }
  }
};

VectorWriter::VectorWriter(const std::string& path, const std::vector<Column>& columns, Geometries geometries,
                           const Grid& grid)
    : state_(new State{path, geometries, PixelTransform(grid, {})}) {
  State& state = *state_;
  state.dataset.reset(GDALCreate(state.driver, path.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
  state.check(state.dataset != nullptr);
  const Srs srs = grid.crs.empty() ? nullptr : to_srs(grid.crs);
  const OGRwkbGeometryType type = geometry_types[static_cast<int>(geometries)];
  state.layer = GDALDatasetCreateLayer(state.dataset.get(), state.path.stem().string().c_str(), srs.get(), type,
                                       layer_options(state.format, srs.get(), type).List());
  state.check(state.layer != nullptr);
  if (state.is_workbook && type != wkbNone) {
    for (const char* name : {"X", "Y"}) state.add_field({name, Column::Type::real});
  }
  for (const Column& column : columns) state.add_field(column);
  // A format may have fields of its own in front, and may shorten the names.
  state.first_field = OGR_FD_GetFieldCount(OGR_L_GetLayerDefn(state.layer)) - static_cast<int>(columns.size());
  state.check(OGR_L_StartTransaction(state.layer) == OGRERR_NONE);
}

VectorWriter::~VectorWriter() = default;

void VectorWriter::add(Record record) {
  throw_if_cancelled();
  State& state = *state_;
  const OgrFeature feature(OGR_F_Create(OGR_L_GetLayerDefn(state.layer)));
  for (int field = state.first_field; const Record::Value& value : record.values) {
    if (const auto* number = std::get_if<double>(&value)) {
      OGR_F_SetFieldDouble(feature.get(), field, *number);
    } else if (const auto* text = std::get_if<std::string>(&value)) {
      OGR_F_SetFieldString(feature.get(), field, state.as_text(*text).c_str());
    } else {
      OGR_F_SetFieldNull(feature.get(), field);
    }
    ++field;
  }
  state.place(feature.get(), record);
  state.check(OGR_L_CreateFeature(state.layer, feature.get()) == OGRERR_NONE);
  ++state.count;
}

void VectorWriter::finish() {
  State& state = *state_;
  state.check(OGR_L_CommitTransaction(state.layer) == OGRERR_NONE);
  state.dataset.reset();
  state.check(std::filesystem::exists(state.path));

  // Not all drivers notice a write that fails, so the features are counted again if GDAL reads the format.
  if (GDALGetMetadataItem(state.driver, GDAL_DCAP_OPEN, nullptr) && count_features(state.path.string()) < state.count) {
    throw OutputError("cannot write {}: not all of its features read back; is the disk full?",
                      state.path.filename().string());
  }
}

}  // namespace geo::io
