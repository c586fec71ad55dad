#include "geo/io/vector/features.hpp"

#include <ogr_api.h>

#include <filesystem>

#include "geo/core/cancel.hpp"
#include "geo/core/text.hpp"
#include "geo/io/georeference.hpp"
#include "geo/io/text_file.hpp"

namespace geo::io {
namespace {

using Geometry = Handle<OGRGeometryH, OGR_G_DestroyGeometry>;

bool is_csv(const std::string& path) {
  const std::string ending = casefold(std::filesystem::path(path).extension().string());
  return ending == ".csv" || ending == ".tsv" || ending == ".txt";
}

std::vector<Point> path_of(OGRGeometryH geometry) {
  std::vector<Point> path(OGR_G_GetPointCount(geometry));
  if (!path.empty()) OGR_G_GetPoints(geometry, &path[0].x, sizeof(Point), &path[0].y, sizeof(Point), nullptr, 0);
  return path;
}

void add_shapes(OGRGeometryH geometry, std::vector<Shape>& shapes) {
  if (!geometry || OGR_G_IsEmpty(geometry)) return;
  const OGRwkbGeometryType type = OGR_GT_Flatten(OGR_G_GetGeometryType(geometry));
  if (type == wkbPoint || type == wkbLineString) {
    shapes.push_back({type == wkbPoint ? Shape::Kind::point : Shape::Kind::line, {path_of(geometry)}});
  } else if (type == wkbPolygon || type == wkbTriangle) {
    Shape& polygon = shapes.emplace_back(Shape{Shape::Kind::polygon});
    for (int i = 0; i < OGR_G_GetGeometryCount(geometry); ++i)
      polygon.paths.push_back(path_of(OGR_G_GetGeometryRef(geometry, i)));
  } else if (OGR_GT_IsNonLinear(type)) {
    add_shapes(Geometry(OGR_G_GetLinearGeometry(geometry, 0, nullptr)).get(), shapes);
  } else {
    for (int i = 0; i < OGR_G_GetGeometryCount(geometry); ++i) add_shapes(OGR_G_GetGeometryRef(geometry, i), shapes);
  }
}

/// Tables without geometry, such as QGIS's saved styles, are no layers of labels.
std::vector<std::string> spatial_layers(GDALDatasetH dataset) {
  std::vector<std::string> names;
  for (int i = 0; i < GDALDatasetGetLayerCount(dataset); ++i) {
    OGRLayerH layer = GDALDatasetGetLayer(dataset, i);
    if (OGR_L_GetGeomType(layer) != wkbNone) names.emplace_back(OGR_L_GetName(layer));
  }
  return names;
}

OGRLayerH choose_layer(GDALDatasetH dataset, const VectorSpec& spec) {
  const std::vector<std::string> names = spatial_layers(dataset);
  if (names.empty()) throw InputError("{} has no layer with geometries", spec.path);
  if (spec.layer.empty() && names.size() > 1) {
    throw UsageError("{} has several layers; choose one with --layer: {}", spec.path, join(names));
  }
  const auto index = spec.layer.empty() ? 0 : find_column(names, {spec.layer});
  if (!index) throw UsageError("{} has no layer '{}'; its layers are: {}", spec.path, spec.layer, join(names));
  return GDALDatasetGetLayerByName(dataset, names[*index].c_str());
}

FeatureTable read_layer(const VectorSpec& spec) {
  const Dataset dataset = open_dataset(spec.path, GDAL_OF_VECTOR);
  OGRLayerH layer = choose_layer(dataset.get(), spec);
  FeatureTable table{.name = spec.path, .crs = to_wkt(OGR_L_GetSpatialRef(layer))};
  OGRFeatureDefnH definition = OGR_L_GetLayerDefn(layer);
  const int field_count = OGR_FD_GetFieldCount(definition);
  for (int i = 0; i < field_count; ++i) {
    OGRFieldDefnH field = OGR_FD_GetFieldDefn(definition, i);
    table.fields.push_back({OGR_Fld_GetNameRef(field), OGR_Fld_GetType(field) == OFTReal});
  }
  // GeoPackage and GeoJSON may have made a class column called "id" the feature's own id.
  const std::string id_column = OGR_L_GetFIDColumn(layer);
  const bool with_id =
      !id_column.empty() && id_column != "fid" && OGR_FD_GetFieldIndex(definition, id_column.c_str()) < 0;
  if (with_id) table.fields.push_back({id_column});

  const GdalErrors errors;
  while (const Handle<OGRFeatureH, OGR_F_Destroy> source{OGR_L_GetNextFeature(layer)}) {
    throw_if_cancelled();
    Feature& feature = table.features.emplace_back();
    add_shapes(OGR_F_GetGeometryRef(source.get()), feature.shapes);
    for (int i = 0; i < field_count; ++i) feature.values.push_back(trim(OGR_F_GetFieldAsString(source.get(), i)));
    if (with_id) feature.values.push_back(std::to_string(OGR_F_GetFID(source.get())));
  }
  if (errors.failed()) fail_to_read(spec.path, errors);
  return table;
}

/// The columns of a CSV file that hold positions.
struct Coordinates {
  std::optional<std::size_t> x;
  std::optional<std::size_t> y;
  std::optional<std::size_t> wkt;
  bool degrees = false;

  explicit Coordinates(const std::vector<std::string>& header)
      : x(find_column(header, {"x", "easting", "east", "point_x", "xcoord", "x_coord"})),
        y(find_column(header, {"y", "northing", "north", "point_y", "ycoord", "y_coord"})),
        wkt(find_column(header, {"wkt", "geometry", "geom", "wkt_geom"})) {
    if (x && y) return;
    x = find_column(header, {"longitude", "lon", "long", "lng"});
    y = find_column(header, {"latitude", "lat"});
    degrees = x && y;
  }
  bool found() const { return (x && y) || wkt; }
};

std::vector<Shape> shapes_in(const Table::Row& row, const Coordinates& columns, const std::string& path) {
  std::vector<Shape> shapes;
  if (columns.x && columns.y) {
    const std::string& x_text = row.cells[*columns.x];
    const std::string& y_text = row.cells[*columns.y];
    if (x_text.empty() && y_text.empty()) return shapes;
    const auto x = parse_cell_number(x_text);
    const auto y = parse_cell_number(y_text);
    if (!x || !y) throw InputError("{}, line {}: '{}' is not a coordinate", path, row.line, x ? y_text : x_text);
    shapes.push_back({Shape::Kind::point, {{{*x, *y}}}});
  } else if (std::string text = row.cells[columns.wkt.value()]; !text.empty()) {
    char* cursor = text.data();
    OGRGeometryH geometry = nullptr;
    if (OGR_G_CreateFromWkt(&cursor, nullptr, &geometry) != OGRERR_NONE) {
      throw InputError("{}, line {}: '{:.40}' is not a WKT geometry", path, row.line, text);
    }
    add_shapes(Geometry(geometry).get(), shapes);
  }
  return shapes;
}

FeatureTable read_csv(const std::string& path) {
  const GdalSettings settings;
  const Table rows = read_table(
      path, [](const auto& header) { return Coordinates(header).found(); },
      "the columns x and y, longitude and latitude, or WKT");
  const Coordinates columns(rows.header);
  FeatureTable table{.name = path, .crs = columns.degrees ? parse_crs("EPSG:4326") : "", .crs_expected = false};
  if (const auto prj = std::filesystem::path(path).replace_extension(".prj"); exists(prj))
    table.crs = parse_crs(read_text(prj));
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < rows.header.size(); ++i) {
    if (i == columns.x || i == columns.y || i == columns.wkt || rows.header[i].empty()) continue;
    kept.push_back(i);
    table.fields.push_back({rows.header[i]});
  }
  for (const Table::Row& row : rows.rows) {
    Feature& feature = table.features.emplace_back(Feature{shapes_in(row, columns, path)});
    for (const std::size_t i : kept) feature.values.push_back(row.cells[i]);
  }
  return table;
}

template <class Table, class Visit>
void for_each_path(Table& table, Visit visit) {
  for (auto& feature : table.features) {
    for (auto& shape : feature.shapes) std::ranges::for_each(shape.paths, visit);
  }
}

}  // namespace

Extent FeatureTable::extent() const {
  Extent extent;
  for_each_path(*this, [&](const std::vector<Point>& path) {
    for (const Point point : path) extent.add(point);
  });
  return extent;
}

void FeatureTable::move_onto(const RasterInfo& target, Warnings& warnings) {
  if (!target.grid.georeferenced()) {
    warnings.add("{} has no georeferencing; the coordinates in {} are taken as columns and rows", target.name, name);
    // QGIS shows such an image below the x axis, and so gives negative rows.
    if (extent().high.y > 0) return;
    return for_each_path(*this, [](std::vector<Point>& path) {
      for (Point& point : path) point.y = -point.y;
    });
  }
  if (crs.empty() && crs_expected && !target.grid.crs.empty()) {
    warnings.add("{} has no CRS; it is taken to be in {}", name, crs_name(target.grid.crs));
  }
  const PixelTransform transform({.transform = Affine{}, .crs = crs}, target.grid);
  for_each_path(*this, [&](std::vector<Point>& path) {
    throw_if_cancelled();
    transform.apply(path);
  });
}

FeatureTable read_features(const VectorSpec& spec) {
  FeatureTable table = is_csv(spec.path) ? read_csv(spec.path) : read_layer(spec);
  if (!spec.crs.empty()) table.crs = spec.crs;
  return table;
}

std::vector<std::string> layer_names(const std::string& path) {
  return is_csv(path) ? std::vector<std::string>{""} : spatial_layers(open_dataset(path, GDAL_OF_VECTOR).get());
}

bool is_vector_file(const std::string& path) {
  return is_csv(path) || !spatial_layers(open_dataset(path, GDAL_OF_RASTER | GDAL_OF_VECTOR).get()).empty();
}

}  // namespace geo::io
