#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "geo/pipeline/run.hpp"

namespace landsift {

using Json = nlohmann::ordered_json;

/// What a command did, for programs and for people.
struct Summary {
  Json json = Json::object();
  std::string text;
  int exit_status = 0;
};

/// Adds the stages' `seconds`, the kernel's under the name `work`, and the last line. It reads `output` and `device`.
void conclude(Summary& summary, const geo::StageSeconds& stages, const char* work, double seconds,
              const std::string& what);

/// Bytes that are not UTF-8, as in some file names, become replacement characters.
inline std::string to_text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

}  // namespace landsift
