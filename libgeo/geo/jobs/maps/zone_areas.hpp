#pragma once

// Counting a map by zone, as areas and batch both do.

#include "geo/engine/engine.hpp"
#include "geo/io/vector/zones.hpp"
#include "geo/report/areas_report.hpp"

namespace geo::jobs {

/// All may be empty.
struct ZoneSpec {
  std::string path;
  std::string field;
  std::string layer;

  /// None without a path.
  std::optional<io::ZoneFile> open(const std::string& encoding, Warnings& warnings) const;
};

/// Counts the map in `zones`, which are on its grid. Their counts move into the result.
Areas count_by_zone(Engine& engine, const Labels& map, std::vector<io::Zone>& zones);

}  // namespace geo::jobs
