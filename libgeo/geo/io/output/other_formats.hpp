// Rasters are made as GeoTIFF. One whose name asks for another format is converted when it is finished.
#pragma once

#include <string>

namespace geo::io {

/// Whether the raster `path` is to be converted. A `UsageError` if its extension is of a format that is not written.
bool is_other_format(const std::string& path);

/// Copies a GeoTIFF to `path`, and deletes it. An error unless the copy has the same pixels and the same place.
void convert_raster(const std::string& geotiff, const std::string& path);

}  // namespace geo::io
