#pragma once

#include <algorithm>
#include <cstdint>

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

/// Few enough of so many entries to share out evenly, and whole packets on every instruction set.
inline std::size_t task_size(std::size_t entries) {
  return std::clamp<std::size_t>(entries / thread_count() / 1024 * 64, 64, 2048);
}

}  // namespace geo::cpu
