#pragma once

#include "geo/learn/methods/min_distance/cost.hpp"

namespace geo {

/// The nearest mean among the classes whose boxes hold the pixel. A class's parameters are its mean, its least value
/// of each feature, and its greatest.
struct ParallelepipedCost : MinDistanceCost {
  static constexpr bool abstains = true;

  static int terms(int features) { return 3 * features; }

  template <class F, class Pixel>
  static GEO_INLINE F cost(const float* own, const Pixel& pixel, int features) {
    F excess{};
    for (int i = 0; i < features; ++i)
      excess = math::greater(excess, math::greater<F>(own[features + i] - pixel[i], pixel[i] - own[2 * features + i]));
    return MinDistanceCost::cost<F>(own, pixel, features) + (excess > 0 ? F{} + HUGE_VALF : F{});
  }
};

}  // namespace geo
