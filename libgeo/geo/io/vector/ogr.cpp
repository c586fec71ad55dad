#include "geo/io/vector/ogr.hpp"

#include <cpl_string.h>

#include "geo/core/cancel.hpp"
#include "geo/core/text.hpp"

namespace geo::io {
namespace {

std::vector<Point> path_of(OGRGeometryH geometry) {
  std::vector<Point> path(OGR_G_GetPointCount(geometry));
  if (!path.empty()) OGR_G_GetPoints(geometry, &path[0].x, sizeof(Point), &path[0].y, sizeof(Point), nullptr, 0);
  return path;
}

}  // namespace

Dataset open_vector_file(const std::string& path, const std::string& encoding) {
  CPLStringList options;
  const bool is_shapefile = ending_of(path) == ".shp" || ending_of(path) == ".dbf";
  if (is_shapefile && !encoding.empty()) options.AddNameValue("ENCODING", encoding.c_str());
  return open_dataset(path, GDAL_OF_VECTOR, options.List());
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

Geometry to_geometry(Shape shape, const PixelTransform& transform) {
  const auto path_as = [&](OGRwkbGeometryType type, std::vector<Point>& path) {
    transform.apply(path);
    Geometry geometry(OGR_G_CreateGeometry(type));
    if (type == wkbLinearRing && !path.empty() && path.back() != path.front()) path.push_back(path.front());
    if (!path.empty())
      OGR_G_SetPoints(geometry.get(), static_cast<int>(path.size()), &path[0].x, sizeof(Point), &path[0].y,
                      sizeof(Point), nullptr, 0);
    return geometry;
  };
  if (shape.kind != Shape::Kind::polygon)
    return path_as(shape.kind == Shape::Kind::point ? wkbPoint : wkbLineString, shape.paths[0]);
  Geometry polygon(OGR_G_CreateGeometry(wkbPolygon));
  for (std::vector<Point>& ring : shape.paths)
    OGR_G_AddGeometryDirectly(polygon.get(), path_as(wkbLinearRing, ring).release());
  return polygon;
}

OGRwkbGeometryType collection_type(const std::vector<Shape>& shapes) {
  constexpr OGRwkbGeometryType types[] = {wkbMultiPoint, wkbMultiLineString, wkbMultiPolygon};
  const bool are_alike =
      !shapes.empty() && std::ranges::count(shapes, shapes[0].kind, &Shape::kind) == std::ssize(shapes);
  return are_alike ? types[static_cast<int>(shapes[0].kind)] : wkbGeometryCollection;
}

Geometry to_collection(const std::vector<Shape>& shapes, const PixelTransform& transform) {
  Geometry collection(OGR_G_CreateGeometry(collection_type(shapes)));
  for (const Shape& shape : shapes)
    OGR_G_AddGeometryDirectly(collection.get(), to_geometry(shape, transform).release());
  return collection;
}

std::vector<Table::Row> rows_of(OGRLayerH layer) {
  OGRFeatureDefnH definition = OGR_L_GetLayerDefn(layer);
  const int columns = OGR_FD_GetFieldCount(definition);
  std::vector<Table::Row> rows(1);
  for (int i = 0; i < columns; ++i) rows[0].cells.emplace_back(OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(definition, i)));
  while (const OgrFeature feature{OGR_L_GetNextFeature(layer)}) {
    throw_if_cancelled();
    Table::Row& row = rows.emplace_back(Table::Row{static_cast<int>(OGR_F_GetFID(feature.get()))});
    for (int i = 0; i < columns; ++i) row.cells.push_back(trim(OGR_F_GetFieldAsString(feature.get(), i)));
  }
  return rows;
}

}  // namespace geo::io
