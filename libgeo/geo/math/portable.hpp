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

/// An array whose elements lie `Stride` apart, such as one lane's share of a packet's storage.
template <class T, int Stride>
struct Strided {
  T* first;
  GEO_HOST_DEVICE T& operator[](int index) const { return first[index * Stride]; }
};

}  // namespace geo::math
