#pragma once

#include "geo/math/portable.hpp"

namespace geo {

/// A scene cut into square cells, of which only some are held. Their pixels are listed cell by cell.
struct CellGrid {
  static constexpr int side = 64;
  static constexpr int absent = -1;

  const int* numbers;  ///< each cell's place among those that are held, row by row
  int across;
  int down;

  /// A pixel's place in that list. It may lie anywhere.
  GEO_INLINE int index_of(int col, int row) const {
    const bool is_inside = col >= 0 && row >= 0 && col < across * side && row < down * side;
    const int number = is_inside ? numbers[row / side * across + col / side] : absent;
    return number == absent ? absent : (number * side + row % side) * side + col % side;
  }
};

}  // namespace geo
