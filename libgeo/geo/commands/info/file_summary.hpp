#pragma once

#include "geo/commands/info/file_info.hpp"
#include "geo/commands/summary/summary.hpp"

namespace geo::commands {

Summary summarise_file(const std::string& path, const FileInfo& info);

}  // namespace geo::commands
