#pragma once

#include "geo/jobs/info.hpp"
#include "print/summary.hpp"

namespace landsift {

Summary summarise_file(const std::string& path, const jobs::FileInfo& info);

}  // namespace landsift
