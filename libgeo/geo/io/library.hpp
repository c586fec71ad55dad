#pragma once

#include <cstddef>
#include <string>

namespace geo::io {

/// Bounds GDAL's cache of decoded blocks.
void set_cache_bytes(std::size_t bytes);

std::string gdal_version();
std::string proj_version();

}  // namespace geo::io
