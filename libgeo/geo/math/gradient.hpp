#pragma once

#include <type_traits>

#include "geo/math/portable.hpp"

namespace geo::math {

enum class Gradient : std::uint8_t { sobel, roberts, prewitt, kirsch };

/// Calls `body` with the operator as a compile-time constant.
template <class Body>
void with_gradient(Gradient kind, Body body) {
  switch (kind) {
    case Gradient::sobel: return body(std::integral_constant<Gradient, Gradient::sobel>());
    case Gradient::roberts: return body(std::integral_constant<Gradient, Gradient::roberts>());
    case Gradient::prewitt: return body(std::integral_constant<Gradient, Gradient::prewitt>());
    default: return body(std::integral_constant<Gradient, Gradient::kirsch>());
  }
}

template <class W>
GEO_INLINE float length_of(W x, W y) {
  if constexpr (std::is_same_v<W, double>) return static_cast<float>(sqrt(x * x + y * y));
  // The sum is 0 or at least 1, and a GPU is slow to take the root of 0.
  const float sum = static_cast<float>(x) * static_cast<float>(x) + static_cast<float>(y) * static_cast<float>(y);
  return lesser(sqrtf(greater(sum, 1.0F)), sum);
}

/// The response to a 3 × 3 window. `W` is double for pixels of more than 16 bits. For the others it is int or float,
/// in which the sums are equally exact.
template <Gradient Kind, class W>
GEO_INLINE float gradient(const W (&c)[3][3]) {
  if constexpr (Kind == Gradient::roberts) {
    return length_of<W>(c[1][1] - c[2][2], c[1][2] - c[2][1]);
  } else if constexpr (Kind == Gradient::kirsch) {
    const W ring[] = {c[0][0], c[0][1], c[0][2], c[1][2], c[2][2], c[2][1], c[2][0], c[1][0]};
    W all = 0;
    W best = 0;
    GEO_UNROLL
    for (int i = 0; i < 8; ++i) {
      const W three = (ring[i] - c[1][1]) + (ring[(i + 1) % 8] - c[1][1]) + (ring[(i + 2) % 8] - c[1][1]);
      all += ring[i] - c[1][1];
      best = i == 0 ? three : greater(best, three);
    }
    return static_cast<float>(8 * best - 3 * all);
  } else {
    constexpr W middle = Kind == Gradient::sobel ? 2 : 1;
    return length_of<W>((c[0][0] - c[0][2]) + middle * (c[1][0] - c[1][2]) + (c[2][0] - c[2][2]),
                        (c[2][0] - c[0][0]) + middle * (c[2][1] - c[0][1]) + (c[2][2] - c[0][2]));
  }
}

}  // namespace geo::math
