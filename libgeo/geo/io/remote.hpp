#pragma once

// Files on servers.

#include <string>

namespace geo::io {

/// A plain URL as GDAL's file functions take it. Any other name stays as it is.
std::string as_file_name(const std::string& path);

/// Makes GDAL read a plain URL in place while `GdalSettings` hold, also one that a VRT refers to. Its own HTTP driver
/// misses sidecars, and copies what it cannot open to /tmp/NAME, which it then deletes, whoever owned that name.
void read_urls_in_place();

/// An `InputError` if the server fails on a sidecar of the file at `path`. GDAL would take that for a sidecar that does
/// not exist, and go on without its nodata value, its mask or its CRS. It remembers the answers, and asks no more.
void ask_for_sidecars(const std::string& path);

}  // namespace geo::io
