#include "geo/learn/methods/mlp/product.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/learn/methods/mlp/product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "geo/search/vectors_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

#if HWY_NATIVE_FMA

/// Its sums stay in registers.
template <int Rows, int Vectors>
HWY_INLINE void multiply_block(const Product& product, std::size_t row, std::size_t column) {
  const std::size_t row_step = product.left_row_step;
  const float* left = product.left + row * row_step;
  const float* right = product.right + column;
  Floats sums[Rows][Vectors];
#pragma GCC unroll 32
  for (int i = 0; i < Rows * Vectors; ++i) sums[i / Vectors][i % Vectors] = hn::Zero(floats);
  for (int term = 0; term < product.terms; ++term, left += product.left_term_step, right += product.columns) {
#pragma GCC unroll 32
    for (int i = 0; i < Rows * Vectors; ++i) {
      Floats& sum = sums[i / Vectors][i % Vectors];
      sum = hn::MulAdd(hn::Set(floats, left[i / Vectors * row_step]), hn::LoadU(floats, right + i % Vectors * lanes),
                       sum);
    }
  }
  const std::size_t pitch = product.columns;
  float* result = product.result + row * pitch + column;
  const bool rectify = product.rectify;
#pragma GCC unroll 32
  for (int i = 0; i < Rows * Vectors; ++i) {
    const Floats sum = sums[i / Vectors][i % Vectors];
    hn::StoreU(rectify ? hn::IfThenElseZero(sum > hn::Zero(floats), sum) : sum, floats,
               result + i / Vectors * pitch + i % Vectors * lanes);
  }
}

/// All rows from `row` on, `Rows` at a time while there are so many.
template <int Rows>
void multiply_rows(const Product& product, int row) {
  for (; row + Rows <= product.rows; row += Rows) {
    int column = 0;
    for (; column + 2 * lanes <= product.columns; column += 2 * lanes) multiply_block<Rows, 2>(product, row, column);
    if (column < product.columns) multiply_block<Rows, 1>(product, row, column);
  }
  if constexpr (Rows > 1) multiply_rows<Rows - 1>(product, row);
}

/// Six rows of two vectors, with their factors, fill the 16 registers of AVX2.
void multiply_all(const Product& product) { multiply_rows<6>(product, 0); }

#else

/// `std::fma`, which is very slow on a CPU that lacks the instruction. The product of two floats is exact as a double,
/// and rounding the sum twice does harm only half way between two floats, or where floats lose digits.
HWY_INLINE float fused(float a, float b, float c) {
  const double sum = static_cast<double>(a) * b + c;
  const bool is_half_way = (std::bit_cast<std::uint64_t>(sum) & 0x1fffffff) == 0x10000000;
  return is_half_way || (std::abs(sum) < FLT_MIN && sum != 0) ? std::fma(a, b, c) : static_cast<float>(sum);
}

void multiply_all(const Product& product) {
  const std::size_t columns = product.columns;
  for (std::size_t row = 0; row < static_cast<std::size_t>(product.rows); ++row) {
    float* sums = product.result + row * columns;
    std::fill_n(sums, columns, 0);
    for (std::size_t term = 0; term < static_cast<std::size_t>(product.terms); ++term) {
      const float factor = product.left[row * product.left_row_step + term * product.left_term_step];
      for (std::size_t i = 0; i < columns; ++i) sums[i] = fused(factor, product.right[term * columns + i], sums[i]);
    }
    for (std::size_t i = 0; product.rectify && i < columns; ++i) sums[i] = sums[i] > 0 ? sums[i] : 0;
  }
}

#endif

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {

HWY_EXPORT(multiply_all);

void multiply(const Product& product) { HWY_DYNAMIC_DISPATCH(multiply_all)(product); }

}  // namespace geo::cpu
#endif
