#pragma once

#include <optional>
#include <string>

namespace geo::io {

/// What changes whenever a file on a server does: the ETag, or else the size and time, of it and of its sidecars. A
/// file in an archive has the archive's. None if the server does not tell, or if the file may refer to others, as a VRT
/// does.
std::optional<std::string> version_on_server(const std::string& path);

/// What GDAL has kept of such a file since it first opened it. Asking for the file's version renews that.
std::string size_and_time_as_opened(const std::string& path);

}  // namespace geo::io
