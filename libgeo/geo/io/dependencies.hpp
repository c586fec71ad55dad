#pragma once

// Which files an input is made of, and whether they have changed.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace geo::io {

/// Every file that reading the raster or vector file at `path` depends on, at any depth: its sidecars, the sources of
/// VRTs, the archive that it is in, and the contents of a format that is a folder. What lies on a server or in a
/// database is listed by its name. A plain folder lists its vector files, but not its rasters, of which a scene
/// takes only some.
std::vector<std::string> files_behind(const std::string& path);

/// The local file that a name such as /vsizip/a.zip/b.tif or NETCDF:"a.nc":red refers to, as seen from `folder`.
std::optional<std::string> local_file(const std::string& name, const std::filesystem::path& folder);

/// Tells whether a raster on a disk is the same as before, wherever it has been copied to. It is of all the files
/// behind it, but for those that a GIS writes by itself. Of more than 64 MB it reads that much, in even steps.
std::string checksum_of_files(const std::string& path);

}  // namespace geo::io
