#pragma once

#include <limits>
#include <type_traits>

#include "geo/math/portable.hpp"

namespace geo::math {

/// The four source pixels of one output row or column, and their Catmull-Rom weights.
struct Taps {
  int first;
  int nearest;
  double weights[4];

  GEO_INLINE double blend(double a, double b, double c, double d) const {
    return a * weights[0] + b * weights[1] + c * weights[2] + d * weights[3];
  }
};

struct ZoomAxis {
  int from = 1;
  int to = 1;
  bool on_nodes = false;  ///< else the extent is kept

  GEO_HOST_DEVICE Taps taps(int index) const {
    const double at = on_nodes ? static_cast<double>(index) * from / to : (index + 0.5) * from / to - 0.5;
    const double t = at - floor(at);
    const int left = static_cast<int>(floor(at));
    const double square = t * t;
    const double cube = square * t;
    return {left - 1,
            clamped(t < 0.5 ? left : left + 1, 0, from - 1),
            {(-t + 2 * square - cube) / 2, (2 - 5 * square + 3 * cube) / 2, (t + 4 * square - 3 * cube) / 2,
             (cube - square) / 2}};
  }
};

/// Rounded, for an integer type, and held within the type's range.
template <class T>
GEO_INLINE T to_pixel(double value) {
  constexpr double low = std::numeric_limits<T>::lowest();
  constexpr double high = std::numeric_limits<T>::max();
  if constexpr (std::is_same_v<T, float>) return clamped<float>(static_cast<float>(value), low, high);
  return static_cast<T>(clamped(std::is_integral_v<T> ? floor(value + 0.5) : value, low, high));
}

}  // namespace geo::math
