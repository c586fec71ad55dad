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
  /// Such as "Wrote map.tif: 2,000 pixels". If there is one, the job's time is added to the JSON, and the text gets a
  /// last line of this, that time and the `device`.
  std::string ending;
  std::string device;                     ///< and perhaps the search; may be empty
  std::vector<std::string> typed_recipe;  ///< the options that make its model, if it has one
  int exit_status = 0;
  LongLists lists;  ///< of `json`

  /// `contents` may be empty, and so may `output` if nothing was written.
  void end_with(const std::string& output, const std::string& contents = {});
  /// The kernel's time goes under the name `work`.
  void add_stages(const char* work, const StageSeconds& stages);
};

/// Null for an empty path.
Json path_or_null(const std::string& path);

/// Of filter, zoom or join.
Summary summarise_raster(const std::string& output, const RasterResult& result, const std::string& contents);
/// "800 × 600 pixels, 3 bands of Byte".
std::string describe_image(const RasterResult& result);

}  // namespace geo::commands
