#pragma once

// The legend as GDAL attaches it to a band.

#include "geo/io/gdal.hpp"
#include "geo/maps/census.hpp"

namespace geo::io {

/// From the colour table, the category names, the attribute table and what `embed_legend` wrote. If those name no
/// class, from the .vat.dbf or the .qml beside the raster at `path`.
Legend read_band_legend(GDALRasterBandH band, const std::string& path);

/// What a GeoTIFF holds itself: the colour table, where its type has one, and the names as metadata.
void embed_legend(GDALRasterBandH band, const Legend& legend);

/// What goes to the .aux.xml: category names, and an attribute table with each class's area.
void attach_class_table(GDALRasterBandH band, const Legend& legend, const Census& census);

}  // namespace geo::io
