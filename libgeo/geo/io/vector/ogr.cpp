#include "geo/io/vector/ogr.hpp"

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
