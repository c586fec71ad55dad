#include "geo/io/vector/features.hpp"

#include <cpl_string.h>

#include <filesystem>
#include <set>

#include "geo/core/cancel.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/georeference.hpp"
#include "geo/io/text_file.hpp"
#include "geo/io/vector/ogr.hpp"
#include "geo/io/vector/point_table.hpp"
#include "geo/io/vector/where.hpp"

namespace geo::io {
namespace {

namespace fs = std::filesystem;

bool is_one_of(const std::string& word, const std::set<std::string>& words) { return words.contains(word); }
bool is_csv(const std::string& path) { return is_one_of(ending_of(path), {".csv", ".tsv", ".txt"}); }
bool is_sheets(const std::string& path) { return is_one_of(ending_of(path), {".xlsx", ".xlsm", ".xls", ".ods"}); }

/// The vector files of a folder or an archive, or else the path itself.
std::vector<std::string> vector_files(const std::string& path) {
  std::error_code missing;
  if (!is_archive(path) && !fs::is_directory(path, missing)) return {path};
  return vector_files_in(path);
}

/// Beside layers with geometries, those without are styles and the like.
std::vector<OGRLayerH> layers_of(GDALDatasetH dataset, bool with_geometries) {
  std::vector<OGRLayerH> layers;
  for (int i = 0; i < GDALDatasetGetLayerCount(dataset); ++i) {
    OGRLayerH layer = GDALDatasetGetLayer(dataset, i);
    if ((OGR_L_GetGeomType(layer) != wkbNone) == with_geometries) layers.push_back(layer);
  }
  return layers;
}

FeatureTable read_layer(OGRLayerH layer, const std::string& path) {
  FeatureTable table{.name = path, .crs = to_wkt(OGR_L_GetSpatialRef(layer))};
  const bool is_kml = is_one_of(ending_of(path), {".kml", ".kmz"});
  const std::set<std::string> of_every_kml{"id",   "name",         "description", "timestamp", "begin",
                                           "end",  "altitudemode", "tessellate",  "extrude",   "visibility",
                                           "icon", "draworder",    "snippet"};
  OGRFeatureDefnH definition = OGR_L_GetLayerDefn(layer);
  const int field_count = OGR_FD_GetFieldCount(definition);
  for (int i = 0; i < field_count; ++i) {
    OGRFieldDefnH field = OGR_FD_GetFieldDefn(definition, i);
    const std::string name = OGR_Fld_GetNameRef(field);
    table.fields.push_back(
        {name, OGR_Fld_GetType(field) == OFTReal, name == "fid" || (is_kml && of_every_kml.contains(casefold(name)))});
  }
  // GeoPackage and GeoJSON may have made a class column called "id" the feature's own id.
  const std::string id_column = OGR_L_GetFIDColumn(layer);
  const bool is_usual_id = id_column.substr(0, id_column.find_last_not_of('_') + 1) == "fid";
  const bool with_id = !id_column.empty() && !is_usual_id && OGR_FD_GetFieldIndex(definition, id_column.c_str()) < 0;
  if (with_id) table.fields.push_back({.name = id_column, .is_automatic = true});

  while (const OgrFeature source{OGR_L_GetNextFeature(layer)}) {
    throw_if_cancelled();
    Feature& feature = table.features.emplace_back(Feature{.id = OGR_F_GetFID(source.get())});
    add_shapes(OGR_F_GetGeometryRef(source.get()), feature.shapes);
    for (int i = 0; i < field_count; ++i) feature.values.push_back(trim(OGR_F_GetFieldAsString(source.get(), i)));
    if (with_id) feature.values.push_back(std::to_string(feature.id));
  }
  return table;
}

std::vector<FeatureTable> read_dataset(const std::string& path, const VectorSpec& spec) {
  const GdalErrors errors;
  // A sheet comes as plain text from its first row on, like a CSV file.
  for (const std::string format : {"XLSX", "XLS", "ODS"}) {
    CPLSetThreadLocalConfigOption(("OGR_" + format + "_HEADERS").c_str(), "DISABLE");
    CPLSetThreadLocalConfigOption(("OGR_" + format + "_FIELD_TYPES").c_str(), "STRING");
  }
  const Dataset dataset = open_vector_file(path, spec.encoding);
  std::vector<OGRLayerH> layers = layers_of(dataset.get(), true);
  const bool are_tables = layers.empty();
  if (are_tables) layers = layers_of(dataset.get(), false);

  std::vector<FeatureTable> tables;
  for (OGRLayerH layer : layers) {
    const std::string name = OGR_L_GetName(layer);
    if (!spec.layer.empty() && casefold(name) != casefold(spec.layer)) {
      tables.emplace_back();  // only its name is wanted
    } else if (!are_tables) {
      filter_layer(layer, spec.where, path);
      tables.push_back(read_layer(layer, path));
    } else if (auto table = find_table(rows_of(layer), header_test(spec), path)) {
      tables.push_back(features_of(std::move(*table), path, spec));
    } else {
      continue;
    }
    tables.back().layer = name;
  }
  if (errors.failed()) fail_to_read(path, errors);
  if (layers.empty()) throw InputError("{} has no layer with geometries", path);
  if (tables.empty()) refuse_without_header(path, spec);
  return tables;
}

FeatureTable read_csv(const std::string& path, const VectorSpec& spec) {
  auto table = parse_csv(read_text(path, spec.encoding), header_test(spec), path);
  if (!table) refuse_without_header(path, spec);
  FeatureTable features = features_of(std::move(*table), path, spec);
  // Beside a shapefile of the same name, it is that one's, and says nothing of columns that are in degrees.
  const auto beside = [&](const char* ending) { return fs::path(path).replace_extension(ending); };
  if (exists(beside(".prj")) && (features.crs.empty() || !exists(beside(".shp"))))
    features.crs = parse_crs(read_text(beside(".prj").string()));
  return features;
}

}  // namespace

std::optional<std::size_t> FeatureTable::find_field(const std::string& wanted) const {
  std::vector<std::string> names;
  for (const Field& field : fields) names.push_back(field.name);
  return find_column(names, {wanted});
}

std::vector<FeatureTable> read_layers(const VectorSpec& spec) {
  std::vector<FeatureTable> tables;
  for (const std::string& path : spec.paths) {
    for (const std::string& file : vector_files(path)) {
      if (is_csv(file)) tables.push_back(read_csv(file, spec));
      if (!is_csv(file)) std::ranges::move(read_dataset(file, spec), std::back_inserter(tables));
    }
  }
  std::vector<std::string> others;
  std::erase_if(tables, [&](const FeatureTable& table) {
    if (table.name.empty()) others.push_back(table.layer);
    return table.name.empty();
  });
  if (tables.empty())
    throw UsageError("{} has no layer '{}'; its layers are: {}", spec.name(), spec.layer, join(others));
  for (FeatureTable& table : tables) {
    if (!spec.crs.empty()) table.crs = spec.crs;
  }
  const auto is_empty = [](const FeatureTable& table) { return table.features.empty(); };
  if (spec.where.empty()) return tables;
  if (std::ranges::all_of(tables, is_empty))
    throw InputError("nothing in {} meets {}", spec.name(), option("where", spec.where));
  std::erase_if(tables, is_empty);
  return tables;
}

FeatureTable read_polygon_layer(const VectorSpec& spec, const std::string& name, const std::string& layer_option) {
  if (!is_vector_file(spec.paths[0]))
    throw UsageError("{} takes polygons, and {} is a raster", option(name), spec.name());
  std::vector<FeatureTable> layers = read_layers(spec);
  if (layers.size() > 1) {
    std::vector<std::string> names(layers.size());
    std::ranges::transform(layers, names.begin(), &FeatureTable::layer);
    throw UsageError("{} has several layers; choose one with {}: {}", spec.name(), option(layer_option), join(names));
  }
  FeatureTable& table = layers[0];
  for (Feature& feature : table.features)
    std::erase_if(feature.shapes, [](const Shape& shape) { return shape.kind != Shape::Kind::polygon; });
  if (std::ranges::all_of(table.features, [](const Feature& feature) { return feature.shapes.empty(); }))
    throw InputError("{} has no polygons, which {} are", table.name, name);
  return std::move(table);
}

bool is_vector_file(const std::string& path) {
  const std::vector<std::string> files = vector_files(path);
  if (files.empty() || files[0] != path || is_csv(path) || is_sheets(path)) return !files.empty();
  // Some of GDAL's raster drivers know their files by digits at certain places, which any list of coordinates may have.
  if (is_one_of(ending_of(path), {".geojson", ".geojsonl", ".gml", ".gpx"})) return true;
  const Dataset dataset = open_dataset(path, GDAL_OF_RASTER | GDAL_OF_VECTOR);
  const bool has_rasters = GDALGetRasterCount(dataset.get()) > 0 || GDALGetMetadata(dataset.get(), "SUBDATASETS");
  return !layers_of(dataset.get(), true).empty() || (!has_rasters && GDALDatasetGetLayerCount(dataset.get()) > 0);
}

}  // namespace geo::io
