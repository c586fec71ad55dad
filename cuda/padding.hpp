#pragma once

#include <algorithm>

#include "geo/core/matrix.hpp"

namespace geo::gpu {

/// `count` rows from `first` on, with zeros after each up to `width`.
inline Matrix padded_rows(const Matrix& matrix, std::size_t first, std::size_t count, int width) {
  Matrix padded(count, width);
  for (std::size_t row = 0; row < count; ++row)
    std::fill(std::copy_n(matrix.row(first + row), matrix.columns, padded.row(row)), padded.row(row + 1), 0);
  return padded;
}

}  // namespace geo::gpu
