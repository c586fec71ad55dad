#pragma once

#include "geo/core/matrix.hpp"
#include "geo/core/window.hpp"
#include "geo/learn/network/calculator.hpp"

namespace geo::network {

/// Rows with a share in their memory. Copies have the same values.
struct Tensor : Rows {
  std::shared_ptr<void> memory;
  std::shared_ptr<void> mask_memory;

  /// Of an operation on all its channels.
  Extent extent(int effort = 1) const { return {frame.rows(), channels, effort}; }
  /// The same with the idle ones that fill its pitch.
  Extent padded_extent() const { return {frame.rows(), static_cast<int>(pitch)}; }
};

/// The pitch of a product that has so many columns.
inline int padded(int channels) { return round_up(channels, Product::column_multiple); }

/// A matrix that lies somewhere already.
inline Rows rows_at(float* values, int rows, int channels, int pitch) {
  return {.values = values, .pitch = pitch, .frame = {rows}, .channels = channels};
}

/// Its values and its mask, which it has if the frame has gaps, are still to be written.
Tensor make_tensor(Calculator& calculator, const Frame& frame, int channels, int pitch);

/// The same for a product's result, with the frame and the mask of `pixels`.
Tensor make_tensor_like(Calculator& calculator, const Tensor& pixels, int channels);

/// A row for each of the matrix's.
Tensor upload_tensor(Calculator& calculator, Matrix matrix);

/// Adds up all rows, with their idle channels, to the one at `sums`.
void sum_rows(Calculator& calculator, Tensor terms, float* sums);

/// For the sums of each `rows_per_sum` rows of `terms`.
Tensor make_partial_sums(Calculator& calculator, const Rows& terms, int channels);

}  // namespace geo::network
