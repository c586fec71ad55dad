#pragma once

// Between OGR's objects and plain data.

#include <ogr_api.h>

#include "geo/io/crs.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/table.hpp"
#include "geo/io/vector/rasterise.hpp"

namespace geo::io {

using Geometry = Handle<OGRGeometryH, OGR_G_DestroyGeometry>;
using OgrFeature = Handle<OGRFeatureH, OGR_F_Destroy>;

/// `encoding` is that of a shapefile, and may be empty.
Dataset open_vector_file(const std::string& path, const std::string& encoding);

/// Appends the parts of `geometry`, which may be null. Curves become lines.
void add_shapes(OGRGeometryH geometry, std::vector<Shape>& shapes);

/// With its points taken through `transform`.
Geometry to_geometry(Shape shape, const PixelTransform& transform);

/// Such as a multipolygon, or a geometry collection if the shapes are of several kinds.
OGRwkbGeometryType collection_type(const std::vector<Shape>& shapes);
Geometry to_collection(const std::vector<Shape>& shapes, const PixelTransform& transform);

/// The names of the fields, and then each feature's values.
std::vector<Table::Row> rows_of(OGRLayerH layer);

}  // namespace geo::io
