#pragma once

// Between `Grid` and GDAL's datasets.

#include <ogr_srs_api.h>

#include "geo/core/grid.hpp"
#include "geo/io/gdal.hpp"

namespace geo::io {

using Srs = Handle<OGRSpatialReferenceH, OSRRelease>;

/// With x east and y north, whatever order the CRS gives its axes.
Srs to_srs(const std::string& wkt);

/// Empty for null, and for GeoPackage's stand-ins for "undefined".
std::string to_wkt(OGRSpatialReferenceH srs);

/// The result points into `points`.
std::vector<GDAL_GCP> to_gdal(const std::vector<ControlPoint>& points);

Grid read_grid(GDALDatasetH dataset);
void write_grid(GDALDatasetH dataset, const Grid& grid);

}  // namespace geo::io
