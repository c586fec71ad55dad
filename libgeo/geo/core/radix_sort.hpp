#pragma once

// These keys differ in few bits, which a radix sort exploits. With it a median of 15 is at least 12% quicker than with
// std::sort, Highway's VQSort or Boost's spreadsort.

#include <cstdint>
#include <span>

#include "geo/core/buffer.hpp"

namespace geo {

/// A stable sort by the bits from `low_bit` up. It is quickest when few of those vary. `scratch` is as long.
void radix_sort(std::span<std::uint64_t> entries, std::span<std::uint64_t> scratch, int low_bit);

/// The same on all threads, by the high halves, which are below `key_limit`.
/// With tbb::parallel_sort in its place, a whole map takes 9% longer on 16 cores.
void parallel_radix_sort(Buffer<std::uint64_t>& entries, std::uint64_t key_limit);

}  // namespace geo
