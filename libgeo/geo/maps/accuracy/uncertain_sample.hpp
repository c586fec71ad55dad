#pragma once

#include "geo/core/labels.hpp"
#include "geo/pipeline/budget.hpp"

namespace geo {

struct UncertainPoint {
  LabelPoint point;
  float confidence = 0;
};

/// Up to `count` of the map's least confident pixels, the least first. Doubt comes in patches, so no two are nearer
/// than a quarter of the spacing that they would have if they were spread evenly over the `mapped` pixels. `confidence`
/// has the map's grid.
std::vector<UncertainPoint> draw_uncertain(const Labels& map, const RasterSource& confidence, std::size_t count,
                                           std::uint64_t mapped, std::uint64_t seed, const Budget& budget);

}  // namespace geo
