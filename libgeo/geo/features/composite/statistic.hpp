#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geo/math/time_series.hpp"

namespace geo {

struct Statistic {
  std::string name;
  math::Reduction reduction;
};

/// Of a name such as "median" or "p10".
std::optional<Statistic> find_statistic(const std::string& name);

/// The median if there are no `names`. An unknown or repeated one is a `UsageError`.
std::vector<Statistic> parse_statistics(const std::vector<std::string>& names);

}  // namespace geo
