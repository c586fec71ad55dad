#pragma once

// The arithmetic of composites, on a run of pixels at a time. It is compiled for each instruction set, and gives the
// same bits on all. NaN marks a value that is missing.

#include <span>

#include "geo/core/raster.hpp"
#include "geo/features/composite/statistic.hpp"

namespace geo {

/// Runs are at most this long, so that a period's values stay in the core's cache.
inline constexpr int run_pixels = 256;

/// The physical values of `count` pixels of `stored` from `first` on. Those that are not `valid`, or not finite, are
/// missing.
void load_values(const Plane& stored, const Band& units, const std::uint8_t* valid, std::size_t first, int count,
                 float* to);

/// `values` has `run_pixels` floats for each of `dates`, in order of time, and is overwritten. Each statistic of the
/// first `count` goes to its own result, which is missing where all the dates are.
void reduce_dates(float* values, int dates, int count, std::span<const Statistic> statistics, float* const* results);

/// `periods` are runs of one band. A missing value is interpolated between the nearest that are not, or takes the
/// nearest at either end. `scratch` has two runs for each period.
void fill_gaps(std::span<float* const> periods, int count, float* scratch);

}  // namespace geo
