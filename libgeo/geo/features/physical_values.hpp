#pragma once

#include "geo/core/raster.hpp"

namespace geo {

/// Steps work on runs of at most so many pixels, so that all of a run's values stay in the core's cache.
inline constexpr int run_pixels = 256;

/// The physical values of `count` pixels of `stored` from `first` on. Those that are not `valid`, or not finite, are
/// NaN.
void load_values(const Plane& stored, const Band& units, const std::uint8_t* valid, std::size_t first, int count,
                 float* to);

}  // namespace geo
