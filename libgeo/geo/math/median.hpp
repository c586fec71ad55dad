#pragma once

#include <type_traits>

#include "geo/math/portable.hpp"

namespace geo::math {

/// An unsigned integer of the same size that sorts as the pixel does. −0 counts as 0.
template <class T>
GEO_INLINE auto to_key(T value) {
  if constexpr (std::is_same_v<T, float>) {
    const std::uint32_t bits = bits_of(value + 0.0F);
    return bits ^ ((0 - (bits >> 31)) | 0x80000000);
  } else {
    using Key = std::make_unsigned_t<T>;
    return static_cast<Key>(static_cast<Key>(value) ^ (std::is_signed_v<T> ? Key{1} << (8 * sizeof(T) - 1) : 0));
  }
}

template <class T>
GEO_INLINE T from_key(std::uint32_t key) {
  if constexpr (std::is_same_v<T, float>) {
    return float_of(key ^ (((key >> 31) - 1) | 0x80000000));
  } else {
    return static_cast<T>(key ^ to_key(T{}));
  }
}

/// The medians of a block of pixels, for a window of any size and at a cost that grows with its side. The block's
/// cells, halo included, are sorted once. A window that moves one row then changes 2 × side cells, and its median
/// moves about as far along the sorted list.
struct RankedBlock {
  static constexpr std::uint16_t no_rank = 0xffff;

  int side;                     ///< of the window
  int width;                    ///< of the block with its halo; at most 256
  const std::uint16_t* ranks;   ///< of each cell, row by row; `no_rank` if it is invalid
  const std::uint16_t* places;  ///< of each rank, as row × 256 + column

  /// The side of the blocks, without their halo.
  static constexpr int side_for(int window) { return window < 32 ? 32 : (window + 15) / 16 * 16; }

  /// Calls `found(row, cell)` with the lower median of each window from row `top` to `end` that has a valid cell.
  /// `pivot` is any rank to start looking from, or 0.
  template <class Found>
  GEO_INLINE void walk(int col, int top, int end, int& pivot, Found found) const {
    int count = 0;
    int below = 0;  // the window's cells of a rank under the pivot
    for (int row = top + 1 - side; row < end; ++row) {
      tally(col, row + side - 1, pivot, 1, count, below);
      if (row < top) continue;
      if (count > 0) {
        const int wanted = (count - 1) / 2;
        while (below > wanted) below -= inside(--pivot, col, row);
        while (below + inside(pivot, col, row) <= wanted) below += inside(pivot++, col, row);
        found(row, (places[pivot] >> 8) * width + (places[pivot] & 255));
      }
      tally(col, row, pivot, -1, count, below);
    }
  }

  GEO_INLINE int inside(int rank, int col, int row) const {
    const auto span = static_cast<unsigned>(side);
    return static_cast<int>(static_cast<unsigned>((places[rank] & 255) - col) < span) &
           static_cast<int>(static_cast<unsigned>((places[rank] >> 8) - row) < span);
  }

  GEO_INLINE void tally(int col, int row, int pivot, int sign, int& count, int& below) const {
    const std::uint16_t* cells = ranks + row * width + col;
    std::uint16_t valid = 0;
    std::uint16_t lower = 0;
    for (int i = 0; i < side; ++i) {
      valid += cells[i] != no_rank ? 1 : 0;
      lower += cells[i] < static_cast<std::uint16_t>(pivot) ? 1 : 0;
    }
    count += sign * valid;
    below += sign * lower;
  }
};

}  // namespace geo::math
