#pragma once

#include "geo/math/portable.hpp"

namespace geo {

/// The nearest class mean. A class's parameters are that mean.
struct MinDistanceCost {
  static constexpr bool probabilities = false;
  static constexpr bool abstains = false;

  static int terms(int features) { return features; }

  template <class F, class Pixel>
  static GEO_INLINE F cost(const float* mean, const Pixel& pixel, int features) {
    F sum{};
    for (int i = 0; i < features; ++i) sum += (pixel[i] - mean[i]) * (pixel[i] - mean[i]);
    return sum;
  }

  template <class Pixel>
  static GEO_INLINE float distance(const float* /*mean*/, const Pixel& /*pixel*/, int /*features*/, float cost) {
    return sqrtf(cost);
  }
};

}  // namespace geo
