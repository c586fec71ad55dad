#pragma once

#include "geo/core/labels.hpp"
#include "geo/pipeline/budget.hpp"

namespace geo {

struct UncertainPoint {
  LabelPoint point;
  float confidence = 0;
};

/// Up to `count` pixels to label, in the order of drawing. Each is drawn with a chance that grows with its doubt, and
/// falls where the confidence jumps from pixel to pixel, as it does at edges and in noise. The very least confident
/// pixels are mostly such, and teach less than random ones. No two are nearer than a quarter of the spacing that they
/// would have if they were spread evenly over the `mapped` pixels. `confidence` has the map's grid.
std::vector<UncertainPoint> draw_uncertain(const Labels& map, const RasterSource& confidence, std::size_t count,
                                           std::uint64_t mapped, std::uint64_t seed, const Budget& budget);

}  // namespace geo
