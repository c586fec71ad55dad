#pragma once

namespace geo::cpu {

/// result = left × right. A BLAS would add the terms in an order that depends on the CPU; here each sum starts at 0 and
/// takes them in turn, by fused multiply-adds.
struct Product {
  static constexpr int column_multiple = 16;

  const float* left;  ///< rows × terms
  int left_row_step;
  int left_term_step;
  const float* right;  ///< terms × columns
  float* result;       ///< rows × columns
  int rows;
  int terms;
  int columns;
  bool rectify = false;  ///< what is not above 0 becomes 0
};

void multiply(const Product& product);

}  // namespace geo::cpu
