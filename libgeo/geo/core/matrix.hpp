#pragma once

#include <span>

#include "geo/core/buffer.hpp"

namespace geo {

/// Row-major floats: a row for each pixel or sample, a column for each band or feature.
struct Matrix {
  std::size_t rows = 0;
  int columns = 0;
  Buffer<float> values;

  Matrix() = default;
  Matrix(std::size_t row_count, int column_count)
      : rows(row_count), columns(column_count), values(row_count * column_count) {}

  float* row(std::size_t index) { return values.data() + index * columns; }
  const float* row(std::size_t index) const { return values.data() + index * columns; }

  void append(const float* new_row) {
    values.insert(values.end(), new_row, new_row + columns);
    ++rows;
  }

  void keep_first(std::size_t row_count) {
    rows = row_count;
    values.resize(rows * columns);
  }
};

}  // namespace geo
