#pragma once

#include <cstddef>

#include "geo/math/portable.hpp"

namespace geo::network {

/// Where the items of a list lie. They come in runs, as the pixels of a 3 × 3 square do.
struct Stride {
  std::ptrdiff_t step = 1;  ///< within a run
  int run = 1 << 30;
  std::ptrdiff_t run_step = 0;

  GEO_INLINE std::ptrdiff_t offset(int item) const { return item / run * run_step + item % run * step; }
};

/// result = left × right. A BLAS would add the terms in an order that depends on the device. Here each sum takes them
/// in turn, by fused multiply-adds. The rows of `left` may overlap, which makes it a convolution.
struct Product {
  static constexpr int column_multiple = 16;

  const float* left = nullptr;  ///< rows × terms
  Stride left_rows;
  Stride left_terms;
  const float* right = nullptr;  ///< terms × columns
  float* result = nullptr;       ///< rows × columns
  int rows = 0;
  int terms = 0;
  int columns = 0;
  const float* bias = nullptr;         ///< where the sums of each column start; null for 0
  const std::uint8_t* mask = nullptr;  ///< a row of the result is 0 where this is; may be null
  bool rectifies = false;              ///< what is not above 0 becomes 0
  /// If not 0, each so many terms give a result of their own, so that a long sum can be shared out. They are then one
  /// run.
  int terms_per_part = 0;

  GEO_INLINE int parts() const { return terms_per_part > 0 ? (terms + terms_per_part - 1) / terms_per_part : 1; }

  GEO_INLINE Product part(std::ptrdiff_t index) const {
    if (terms_per_part == 0) return *this;
    const std::ptrdiff_t first = index * terms_per_part;
    Product of_part = *this;
    of_part.left += first * left_terms.step;
    of_part.right += first * columns;
    of_part.result += index * rows * columns;
    of_part.terms = math::lesser(terms_per_part, static_cast<int>(terms - first));
    return of_part;
  }
};

}  // namespace geo::network
