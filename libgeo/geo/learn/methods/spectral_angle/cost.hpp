#pragma once

#include "geo/math/portable.hpp"

namespace geo {

/// The class mean at the smallest angle, whatever the pixel's brightness. A class's parameters are that mean at a
/// length of 1.
struct SpectralAngleCost {
  static constexpr bool probabilities = false;
  static constexpr bool abstains = true;

  static int terms(int features) { return features; }

  template <class F, class Pixel>
  static GEO_INLINE F cost(const float* direction, const Pixel& pixel, int features) {
    F sum{};
    for (int i = 0; i < features; ++i) sum -= pixel[i] * direction[i];
    return sum;
  }

  /// In radians. A pixel of zeros has no angle.
  template <class Pixel>
  static GEO_INLINE float distance(const float* direction, const Pixel& pixel, int features, float cost) {
    float across = 0;
    for (int i = 0; i < features; ++i) across += (pixel[i] + cost * direction[i]) * (pixel[i] + cost * direction[i]);
    return math::angle_of(-cost, sqrtf(across));
  }
};

}  // namespace geo
