#include "geo/learn/network/tensor.hpp"

namespace geo::network {
namespace {

/// It has margins of zeros, as far as a convolution reaches beyond its first and its last row.
Tensor make_values(Calculator& calculator, const Frame& frame, int channels, int pitch) {
  const int margin = frame.reach() * pitch;
  const std::ptrdiff_t count = static_cast<std::ptrdiff_t>(frame.rows()) * pitch;
  Tensor tensor{{.pitch = pitch, .frame = frame, .channels = channels},
                calculator.allocate((count + std::ptrdiff_t{2} * margin) * sizeof(float))};
  auto* start = static_cast<float*>(tensor.memory.get());
  tensor.values = start + margin;
  if (margin > 0) calculator.run({2, margin}, Clear{{.values = start, .pitch = margin + count}});
  return tensor;
}

}  // namespace

Tensor make_tensor(Calculator& calculator, const Frame& frame, int channels, int pitch) {
  Tensor tensor = make_values(calculator, frame, channels, pitch);
  if (frame.reach() > 0) tensor.mask_memory = calculator.allocate(frame.rows());
  tensor.mask = static_cast<std::uint8_t*>(tensor.mask_memory.get());
  return tensor;
}

Tensor make_tensor_like(Calculator& calculator, const Tensor& pixels, int channels) {
  Tensor tensor = make_values(calculator, pixels.frame, channels, padded(channels));
  tensor.mask = pixels.mask;
  tensor.mask_memory = pixels.mask_memory;
  return tensor;
}

Tensor upload_tensor(Calculator& calculator, Matrix matrix) {
  const std::shared_ptr<float> values = calculator.take(std::move(matrix.values));
  return {rows_at(values.get(), static_cast<int>(matrix.rows), matrix.columns, matrix.columns), values};
}

Tensor make_partial_sums(Calculator& calculator, const Rows& terms, int channels) {
  return make_values(calculator, {divide_up(terms.frame.rows(), rows_per_sum)}, channels, channels);
}

void sum_rows(Calculator& calculator, Tensor terms, float* sums) {
  const auto channels = static_cast<int>(terms.pitch);
  while (terms.frame.rows() > rows_per_sum) {
    Tensor parts = make_partial_sums(calculator, terms, channels);
    calculator.run(parts.extent(rows_per_sum), SumRows{terms, parts});
    terms = std::move(parts);
  }
  calculator.run({1, channels, terms.frame.rows()}, SumRows{terms, rows_at(sums, 1, channels, channels)});
}

}  // namespace geo::network
