#pragma once

#include "cuda/launch.cuh"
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

}  // namespace geo::gpu
