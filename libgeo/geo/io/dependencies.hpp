#pragma once

// Which files an input is made of, and whether they have changed.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace geo::io {

/// Every file that reading the raster or vector file at `path` depends on, at any depth: its sidecars, the sources of
/// VRTs, the archive that it is in, and the contents of a format that is a folder. What lies on a server or in a
/// database is listed by its name. A plain folder lists its vector files, but not its rasters, of which a scene
/// takes only some.
std::vector<std::string> files_behind(const std::string& path);

struct FileStamp {
  std::int64_t size = 0;
  std::int64_t modified = 0;  ///< in nanoseconds
  std::int64_t changed = 0;   ///< the same of its inode, which no program can set back
};

/// None unless it is a local file with a time.
std::optional<FileStamp> stamp_of(const std::string& file);

}  // namespace geo::io
