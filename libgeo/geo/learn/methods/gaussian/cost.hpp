#pragma once

#include "geo/math/portable.hpp"

namespace geo {

/// Classes as normal distributions. A class's parameters are log det(covariance) − 2 log(prior), and then, for each row
/// of the triangle W that whitens it, −(W mean) and that row. The result is the same under any scaling, so the features
/// are always standardised: float32 would lose the digits of a bright scene.
struct GaussianCost {
  static constexpr bool probabilities = true;
  static constexpr bool abstains = false;

  static int terms(int features) { return 1 + features * (features + 3) / 2; }

  template <class F, class Pixel>
  static GEO_INLINE F cost(const float* own, const Pixel& pixel, int features) {
    return squared_distance<F>(own, pixel, features) + own[0];
  }

  template <class Pixel>
  static GEO_INLINE float distance(const float* own, const Pixel& /*pixel*/, int /*features*/, float cost) {
    return sqrtf(math::greater(cost - own[0], 0.0F));
  }

 private:
  template <class F, class Pixel>
  static GEO_INLINE F squared_distance(const float* own, const Pixel& pixel, int features) {
    F sum{};
    for (int i = 0; i < features; ++i) {
      F along = F{} + *++own;
      for (int j = 0; j <= i; ++j) along += *++own * pixel[j];
      sum += along * along;
    }
    return sum;
  }
};

}  // namespace geo
