#pragma once

#include <cstdint>

namespace geo {

/// A random 64-bit rank for `item`, which depends on nothing but `seed` and `item`. No two items share one,
/// so "the n of lowest rank" is a fair draw that no order of visiting changes.
constexpr std::uint64_t random_rank(std::uint64_t seed, std::uint64_t item) {
  const auto mix = [](std::uint64_t x) {  // the finaliser of SplitMix64, a bijection
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  };
  constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
  return mix(mix(seed + golden) + item * golden);
}

/// A rank as a number from -1 to 1.
constexpr float around_zero(std::uint64_t rank) { return static_cast<float>(rank >> 40) * 0x1p-23F - 1; }

}  // namespace geo
