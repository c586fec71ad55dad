#pragma once

#include "geo/math/portable.hpp"

namespace geo::math {

/// Features stay within this, so that no sum of their squared differences overflows.
inline constexpr float largest_feature = 1e16F;

template <class T>
GEO_HOST_DEVICE inline float bounded(T value) {
  return static_cast<float>(clamped<T>(value, -largest_feature, largest_feature));
}

/// How one band becomes one feature.
struct FeatureRule {
  int band = 0;
  double gain = 1;  ///< gain and bias bring a stored value into the units of the training scene
  double bias = 0;
  float centre = 0;
  float factor = 1;

  GEO_HOST_DEVICE float operator()(double stored) const {
    return bounded((bounded(stored * gain + bias) - centre) * factor);
  }
};

}  // namespace geo::math
