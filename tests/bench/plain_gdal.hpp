#pragma once

// What GDAL alone takes to read and write files, block by block on all threads: the floor for any program.

#include <string>
#include <vector>

namespace bench {

/// To open and decode `files`, keeping nothing.
double decoding_seconds(const std::vector<std::string>& files);

/// To write the pixels of the tiled `source`, which are in memory by then, to `target` with landsift's options, and to
/// flush that to the disk.
double writing_seconds(const std::string& source, const std::string& target);

}  // namespace bench
