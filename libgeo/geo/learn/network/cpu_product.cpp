#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

#include "geo/learn/network/cpu_calculator.hpp"

#include "geo/core/buffer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/learn/network/cpu_product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "geo/search/vectors_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

using network::Product;

#if HWY_NATIVE_FMA

/// Its sums stay in registers. `lefts` are the starts of its rows.
template <int Rows, int Vectors>
HWY_INLINE void multiply_block(const Product& product, const float* const* lefts, std::size_t row, std::size_t column) {
  const std::size_t pitch = product.columns;
  const network::Stride stride = product.left_terms;
  const float* right = product.right + column;
  Floats sums[Rows][Vectors];
#pragma GCC unroll 32
  for (int i = 0; i < Rows * Vectors; ++i) {
    sums[i / Vectors][i % Vectors] =
        product.bias ? hn::LoadU(floats, product.bias + column + i % Vectors * lanes) : hn::Zero(floats);
  }
  std::ptrdiff_t run_start = 0;
  for (int remaining = product.terms; remaining > 0; remaining -= stride.run, run_start += stride.run_step) {
    const float* const run_end = right + std::min(remaining, stride.run) * pitch;
    for (std::ptrdiff_t at = run_start; right != run_end; at += stride.step, right += pitch) {
#pragma GCC unroll 32
      for (int i = 0; i < Rows * Vectors; ++i) {
        Floats& sum = sums[i / Vectors][i % Vectors];
        sum = hn::MulAdd(hn::Set(floats, lefts[i / Vectors][at]), hn::LoadU(floats, right + i % Vectors * lanes), sum);
      }
    }
  }
  float* result = product.result + row * pitch + column;
  const bool rectifies = product.rectifies;
#pragma GCC unroll 32
  for (int i = 0; i < Rows * Vectors; ++i) {
    const Floats sum = sums[i / Vectors][i % Vectors];
    hn::StoreU(rectifies ? hn::IfThenElseZero(sum > hn::Zero(floats), sum) : sum, floats,
               result + i / Vectors * pitch + i % Vectors * lanes);
  }
}

/// `Rows` at a time while there are so many.
template <int Rows>
void multiply_by_blocks(const Product& product, int row, int end) {
  // Of an image, the next rows will need new values only in their last run.
  const network::Stride& stride = product.left_terms;
  const std::ptrdiff_t next_values = stride.offset(product.terms - 1) + Rows * product.left_rows.step;
  for (; row + Rows <= end; row += Rows) {
    const float* lefts[Rows];
    for (int i = 0; i < Rows; ++i) lefts[i] = product.left + product.left_rows.offset(row + i);
    fetch_ahead(product.result + std::ptrdiff_t{row + Rows} * product.columns, sizeof(float) * Rows * product.columns);
    if (stride.step == 1) fetch_ahead(lefts[0] + next_values, sizeof(float) * Rows * product.left_rows.step);
    int column = 0;
    for (; column + 2 * lanes <= product.columns; column += 2 * lanes)
      multiply_block<Rows, 2>(product, lefts, row, column);
    if (column < product.columns) multiply_block<Rows, 1>(product, lefts, row, column);
  }
  if constexpr (Rows > 1) multiply_by_blocks<Rows - 1>(product, row, end);
}

/// Six rows of two vectors, with their factors, fill the 16 registers of AVX2.
void multiply_unmasked(const Product& product, int begin, int end) { multiply_by_blocks<6>(product, begin, end); }

#else

/// `std::fma`, which is very slow on a CPU that lacks the instruction. The product of two floats is exact as a double,
/// and rounding the sum twice does harm only half way between two floats, or where floats lose digits.
HWY_INLINE float fused(float a, float b, float c) {
  const double sum = static_cast<double>(a) * b + c;
  const bool is_half_way = (std::bit_cast<std::uint64_t>(sum) & 0x1fffffff) == 0x10000000;
  return is_half_way || (std::abs(sum) < FLT_MIN && sum != 0) ? std::fma(a, b, c) : static_cast<float>(sum);
}

void multiply_unmasked(const Product& product, int begin, int end) {
  const std::size_t columns = product.columns;
  for (int row = begin; row < end; ++row) {
    const float* left = product.left + product.left_rows.offset(row);
    float* sums = product.result + row * columns;
    for (std::size_t i = 0; i < columns; ++i) sums[i] = product.bias ? product.bias[i] : 0;
    for (int term = 0; term < product.terms; ++term) {
      const float factor = left[product.left_terms.offset(term)];
      for (std::size_t i = 0; i < columns; ++i) sums[i] = fused(factor, product.right[term * columns + i], sums[i]);
    }
    if (!product.rectifies) continue;
    for (std::size_t i = 0; i < columns; ++i) sums[i] = sums[i] > 0 ? sums[i] : 0;
  }
}

#endif

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {

HWY_EXPORT(multiply_unmasked);

void multiply_rows(const network::Product& product, int begin, int end) {
  const bool has_data = !product.mask || std::memchr(product.mask + begin, 1, end - begin);
  if (has_data) HWY_DYNAMIC_DISPATCH(multiply_unmasked)(product, begin, end);
  if (!product.mask) return;
  const std::size_t columns = product.columns;
  for (int row = begin; row < end; ++row) {
    if (!product.mask[row]) std::fill_n(product.result + row * columns, columns, 0);
  }
}

}  // namespace geo::cpu
#endif
