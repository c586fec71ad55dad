#pragma once

// From OGR's objects to plain data.

#include <ogr_api.h>

#include "geo/io/gdal.hpp"
#include "geo/io/table.hpp"
#include "geo/io/vector/rasterise.hpp"

namespace geo::io {

using Geometry = Handle<OGRGeometryH, OGR_G_DestroyGeometry>;
using OgrFeature = Handle<OGRFeatureH, OGR_F_Destroy>;

/// Appends the parts of `geometry`, which may be null. Curves become lines.
void add_shapes(OGRGeometryH geometry, std::vector<Shape>& shapes);

/// The names of the fields, and then each feature's values.
std::vector<Table::Row> rows_of(OGRLayerH layer);

}  // namespace geo::io
