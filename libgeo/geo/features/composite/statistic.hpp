#pragma once

#include <optional>
#include <string>
#include <vector>

namespace geo {

/// What a composite makes of a pixel's clear values in a period.
struct Statistic {
  enum class Kind { percentile, mean, stddev, first, last, count };

  std::string name;
  Kind kind = Kind::percentile;
  float percent = 0;  ///< the minimum, the median and the maximum are percentiles too
};

/// Of a name such as "median" or "p10".
std::optional<Statistic> find_statistic(const std::string& name);

/// The median if there are no `names`. An unknown or repeated one is a `UsageError`.
std::vector<Statistic> parse_statistics(const std::vector<std::string>& names);

}  // namespace geo
