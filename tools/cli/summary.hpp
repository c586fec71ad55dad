#pragma once

#include <string>

#include "geo/pipeline/run.hpp"
#include "geo/report/json.hpp"

namespace landsift {

using geo::Json;
using geo::to_text;

/// What a command did, for programs and for people.
struct Summary {
  Json json = Json::object();
  std::string text;
  int exit_status = 0;
  geo::LongLists lists;  ///< of `json`
};

/// Adds the stages' `seconds`, the kernel's under the name `work`, and the last line. It reads `output` and `device`.
void conclude(Summary& summary, const geo::StageSeconds& stages, const char* work, double seconds,
              const std::string& what);

}  // namespace landsift
