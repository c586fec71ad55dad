// What belongs with a file, and what else it holds: all that replacing it must take care of.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace geo::io {

/// The files that would describe a raster or vector file of this name, whether they exist or not. Those that are named
/// by its stem, such as a .prj, are left out if a file of another format may own them.
std::vector<std::filesystem::path> sidecars_of(const std::filesystem::path& path, bool is_raster);

/// Of an existing database or workbook, the layers that are not named after the file.
std::vector<std::string> other_layers_in(const std::filesystem::path& path);

}  // namespace geo::io
