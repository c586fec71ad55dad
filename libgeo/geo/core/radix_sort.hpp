#pragma once

// Highway's sort asks the kernel for random bytes on every call, which costs more than sorting a few hundred keys.

#include <cstdint>
#include <span>

#include "geo/core/buffer.hpp"

namespace geo {

/// A stable sort by the bits from `low_bit` up. It is quickest when few of those vary. `scratch` is as long.
void radix_sort(std::span<std::uint64_t> entries, std::span<std::uint64_t> scratch, int low_bit);

/// The same on all threads, by the high halves, which are below `key_limit`.
void parallel_radix_sort(Buffer<std::uint64_t>& entries, std::uint64_t key_limit);

}  // namespace geo
