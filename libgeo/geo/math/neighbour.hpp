#pragma once

#include "geo/math/portable.hpp"

namespace geo::math {

enum class Metric : std::uint8_t { manhattan, euclidean };

/// One step of a distance sum, which runs over the features in order. Euclidean sums stay squared.
template <Metric M>
GEO_HOST_DEVICE inline float add_term(float sum, float difference) {
  return sum + (M == Metric::manhattan ? fabsf(difference) : difference * difference);
}

template <Metric M, class A, class B>
GEO_HOST_DEVICE inline float distance_sum(const A& a, const B& b, int features) {
  float sum = 0;
  for (int i = 0; i < features; ++i) sum = add_term<M>(sum, a[i] - b[i]);
  return sum;
}

GEO_HOST_DEVICE inline float distance_of_sum(float sum, Metric metric) {
  return metric == Metric::manhattan ? sum : sqrtf(sum);
}

/// A sum of n non-negative terms, taken in any order, fused or not, is within this share of any other such sum.
GEO_HOST_DEVICE inline float rounding_margin(int features) { return static_cast<float>(features + 4) * 0x1p-22F; }

/// Searches screen boxes and samples with quicker arithmetic than `distance_sum`. Whatever could be as near as
/// `worst` screens at or below this. The constant covers squares that underflow.
GEO_HOST_DEVICE inline float reach_of(float worst, int features) {
  return worst * (1 + rounding_margin(features)) + 1e-37F;
}

/// Covers the rounding of a length in steps of a code, which is below 2⁻¹³ of it with 1,024 features.
inline constexpr float length_margin = 1 + 0x1p-10F;

/// A distance sum and a sample's index. Non-negative floats sort like their bits, so the k smallest keys are
/// the same in any visiting order.
using Neighbour = std::uint64_t;

GEO_HOST_DEVICE inline Neighbour neighbour_key(float sum, std::uint32_t sample) {
  return static_cast<Neighbour>(bits_of(sum)) << 32 | sample;
}
GEO_HOST_DEVICE inline float sum_of(Neighbour key) { return float_of(static_cast<std::uint32_t>(key >> 32)); }
GEO_HOST_DEVICE inline std::uint32_t sample_of(Neighbour key) { return static_cast<std::uint32_t>(key); }

inline constexpr std::uint32_t no_sample = 0x7fffffff;

/// Infinitely far.
inline constexpr Neighbour no_neighbour = Neighbour{0x7f800000} << 32 | no_sample;

}  // namespace geo::math
