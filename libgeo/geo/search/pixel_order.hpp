#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "geo/core/buffer.hpp"
#include "geo/core/parallel.hpp"

// The searches sort pixels by a key, so that those of a packet are alike.
namespace geo::cpu {

/// A pixel's packet key in the high half, its row in the low half.
using PacketEntry = std::uint64_t;

/// The rows where `valid` is not 0, or all if it is null, as yet without keys.
inline Buffer<PacketEntry> valid_entries(std::size_t rows, const std::uint8_t* valid) {
  Buffer<PacketEntry> entries(rows);
  std::size_t count = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    entries[count] = row;
    count += !valid || valid[row] ? 1 : 0;
  }
  entries.resize(count);
  return entries;
}

/// Calls `work(part)` on all threads. Parts are small enough to share out evenly, and whole packets on every
/// instruction set.
template <class Work>
void in_tasks(std::span<PacketEntry> entries, Work work) {
  const std::size_t grain = std::clamp<std::size_t>(entries.size() / thread_count() / 1024 * 64, 64, 2048);
  parallel_ranges(entries.size(), grain,
                  [&](std::size_t begin, std::size_t end) { work(entries.subspan(begin, end - begin)); });
}

}  // namespace geo::cpu
