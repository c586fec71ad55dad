// For names that std::filesystem would misread, such as GDAL's NETCDF:"folder/a.nc":red, and for paths within a text.
#pragma once

#include <filesystem>
#include <string>

namespace geo::platform {

/// What may stand between folders: the slash on every system, and this system's own sign.
inline constexpr char separators[] = {'/', static_cast<char>(std::filesystem::path::preferred_separator), '\0'};

/// The root keeps its separator.
std::string without_end_separators(const std::string& path);

/// With the user's home folder in place of a ~ at its start.
std::string with_home_folder(const std::string& path);

}  // namespace geo::platform
