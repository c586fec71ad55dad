#include "summary.hpp"

#include <fmt/format.h>

namespace landsift {

void conclude(Summary& summary, const geo::StageSeconds& stages, const char* work, double seconds,
              const std::string& what) {
  summary.json["seconds"].update(
      {{"read", stages.read}, {work, stages.compute}, {"write", stages.write}, {"total", seconds}});
  std::string where = summary.json["device"];
  if (summary.json.contains("search") && summary.json["search"].is_string())
    where += ", " + summary.json["search"].get<std::string>();
  summary.text +=
      fmt::format("Wrote {}: {} in {:.2f} s ({})\n", summary.json["output"].get<std::string>(), what, seconds, where);
}

}  // namespace landsift
