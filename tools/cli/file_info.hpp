#pragma once

#include "context.hpp"
#include "summary.hpp"

namespace landsift {

/// What landsift makes of a model, a vector file, a raster or a folder.
Summary file_info(Context& context, const std::string& path);

}  // namespace landsift
