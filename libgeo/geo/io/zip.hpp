#pragma once

// What GDAL does not tell of a zip's members.

#include <string>
#include <vector>

namespace geo::io {

/// Whether it is a member of a zip that `files_in` has listed, and is compressed there. Seeking in one is slow.
bool is_deflated(const std::string& path);

/// An `UnreadableError` that names a member whose checksum is wrong, among those that `paths` read from zips on a disk.
/// GDAL checks a member only if it is compressed and is read from its start to its end, which a raster seldom is.
void check_zipped(const std::vector<std::string>& paths);

}  // namespace geo::io
