#pragma once

#include "cuda/launch.cuh"
#include "geo/core/cancel.hpp"
#include "geo/math/decider.hpp"

namespace geo::gpu {

/// Pixels to search for, and what becomes of their neighbours. All pointers are the device's.
struct Query {
  const float* features = nullptr;      ///< [pixel][Search::width()]
  const std::uint8_t* valid = nullptr;  ///< null if all are
  int pixels = 0;
  math::Neighbour* neighbours = nullptr;  ///< [pixel][k]; if null, they vote instead
  math::VoteRule rule;
  math::Decider decider;

  __device__ bool wants(std::size_t row) const { return !valid || valid[row]; }

  /// `nearest` are in rising order.
  __device__ void store(std::size_t row, math::Strided<math::Neighbour, warp_size> nearest, int k) const {
    if (!neighbours) return decider.store_vote(row, rule, nearest);
    for (int i = 0; i < k; ++i) neighbours[row * k + i] = nearest[i];
  }
};

/// A launch cannot be interrupted, so each is kept to some tenths of a second.
inline int pixels_per_launch(double terms_per_pixel) {
  return static_cast<int>(std::clamp(2e12 / terms_per_pixel, 65536.0, 1e8));
}

/// Calls `launch(first, end)` for each `step` pixels, and honours cancelling in between.
template <class Launch>
void in_launches(int pixels, int step, Stream& stream, Launch launch) {
  for (int first = 0; first < pixels; first += step) {
    if (first > 0) stream.wait();
    throw_if_cancelled();
    launch(first, std::min(pixels, first + step));
  }
}

}  // namespace geo::gpu
