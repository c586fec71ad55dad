#pragma once

#include "geo/commands/summary/summary.hpp"
#include "geo/commands/info/file_info.hpp"

namespace geo::commands {

Summary summarise_file(const std::string& path, const FileInfo& info);

}  // namespace geo::commands
