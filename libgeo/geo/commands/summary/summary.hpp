#pragma once

#include <string>

#include "geo/jobs/images/images.hpp"
#include "geo/report/json.hpp"

namespace geo::commands {

using namespace jobs;  // the parts of which commands are made

/// What a command did, for programs and for people.
struct Summary {
  Json json = Json::object();
  std::string text;
  int exit_status = 0;
  LongLists lists;  ///< of `json`
};

/// How a job that wrote a raster or points ended.
struct Ending {
  std::string output;
  std::string contents;  ///< "2,000 pixels"
  std::string device;    ///< and perhaps the search
  StageSeconds stages;
  double seconds = 0;
};

/// Adds the stages' `seconds`, the kernel's under the name `work`, and the last line.
void conclude(Summary& summary, const char* work, const Ending& ending);

/// Null for an empty path.
Json path_or_null(const std::string& path);

/// Of filter, zoom or join.
Summary summarise_raster(const std::string& output, const RasterResult& result, const std::string& contents);
/// "800 × 600 pixels, 3 bands of Byte".
std::string describe_image(const RasterResult& result);

}  // namespace geo::commands
