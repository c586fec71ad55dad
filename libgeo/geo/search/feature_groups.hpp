#pragma once

#include "geo/math/screen.hpp"
#include "geo/search/code_clusters.hpp"

namespace geo {

/// So many groups of up to four features that rise and fall together. `count` is at least a quarter of the features.
std::vector<math::FeatureGroup> group_features(const CodeRows& points, int count);

/// The codes of each point's groups.
CodeRows outline(const CodeRows& points, std::span<const math::FeatureGroup> groups);

/// The Manhattan distance between two rows of codes.
int sum_of_differences(const std::uint8_t* one, const std::uint8_t* other, int width);

}  // namespace geo
