#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

// Everything in math/ is compiled for the host and for the device, without contraction of multiply-adds,
// and so gives the same bits on both.
#ifdef __CUDACC__
#define GEO_HOST_DEVICE __host__ __device__
#else
#define GEO_HOST_DEVICE
#endif

// For templates that serve both single numbers and the compiler's vectors of them. Once inlined, they take the
// instruction set of their caller.
#define GEO_INLINE GEO_HOST_DEVICE inline __attribute__((always_inline))

#if defined(__CUDA_ARCH__)
#define GEO_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define GEO_UNROLL
#else
#define GEO_UNROLL _Pragma("GCC unroll 128")
#endif

// Before a loop whose turns do not read what others write, so that the host's compiler may take several at once.
#if defined(__CUDACC__)
#define GEO_INDEPENDENT
#elif defined(__clang__)
#define GEO_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define GEO_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace geo::math {

GEO_HOST_DEVICE inline std::uint32_t bits_of(float value) {
  std::uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

GEO_HOST_DEVICE inline float float_of(std::uint32_t bits) {
  float value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

template <class V>
GEO_INLINE V lesser(V a, V b) {
  return a < b ? a : b;
}
template <class V>
GEO_INLINE V greater(V a, V b) {
  return a > b ? a : b;
}

GEO_INLINE float magnitude(float value) { return fabsf(value); }
template <class Floats>
GEO_INLINE Floats magnitude(Floats values) {
  using Bits = decltype(values < 0);
  return Floats(Bits(values) & 0x7fffffff);
}

/// NaN becomes `low`.
template <class V>
GEO_INLINE V clamped(V value, V low, V high) {
  return lesser(greater(value, low), high);
}

/// `value`, or `fallback` where that is NaN.
template <class V>
GEO_INLINE V or_else(V value, V fallback) {
  return value == value ? value : fallback;  // NOLINT(misc-redundant-expression)
}

/// e^−x for x ≥ 0, to about eight digits. The libraries' `exp` differs between devices.
GEO_INLINE double exp_of_negative(double x) {
  if (!(x < 100)) return 0;
  const double y = x / -1024;
  double power = 1 + y * (1 + y * (1 / 2.0 + y * (1 / 6.0 + y * (1 / 24.0 + y * (1 / 120.0 + y * (1 / 720.0))))));
  GEO_UNROLL
  for (int i = 0; i < 10; ++i) power *= power;
  return power;
}

/// The angle of the point (x, y), where y ≥ 0, to within 10⁻⁶ radians; NaN at the origin.
GEO_INLINE float angle_of(float x, float y) {
  // Symmetries bring it within π/8 of an axis or a diagonal, where the arctangent's series converges quickly.
  const float ratio = lesser(fabsf(x), y) / greater(fabsf(x), y);
  const bool wide = ratio > 0.41421356F;
  const float t = wide ? (ratio - 1) / (ratio + 1) : ratio;
  float series = 0;
  GEO_UNROLL
  for (int odd = 13; odd > 0; odd -= 2) series = 1 / static_cast<float>(odd) - t * t * series;
  const float octant = t * series + (wide ? 0.78539816F : 0);
  const float quadrant = y > fabsf(x) ? 1.57079633F - octant : octant;
  return x < 0 ? 3.14159265F - quadrant : quadrant;
}

/// An array whose elements lie `Stride` apart, such as one lane's share of a packet's storage.
template <class T, int Stride>
struct Strided {
  T* first;
  GEO_HOST_DEVICE T& operator[](int index) const { return first[index * Stride]; }
};

}  // namespace geo::math
