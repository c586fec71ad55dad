#include "geo/learn/network/convolution.hpp"

#include "geo/core/random.hpp"

namespace geo::network {
namespace {

/// The gradient is summed in parts of so many rows, whatever the device and its threads.
constexpr int rows_per_part = 256;

/// A product whose left side has a row for each row of `inputs`, with the channels of all its taps.
Product product_of_taps(const Rows& inputs, Taps taps) {
  Product product{.left = inputs.values,
                  .left_rows = {inputs.pitch},
                  .left_terms = {inputs.channel_step},
                  .rows = inputs.frame.rows(),
                  .terms = static_cast<int>(taps) * inputs.channels};
  if (taps != Taps::one) product.left = inputs[-inputs.frame.reach()];
  if (taps == Taps::in_space) product.left_terms = {1, 3 * inputs.channels, inputs.frame.line_rows() * inputs.pitch};
  return product;
}

/// `weights` have a row for each term.
Product product_into(const Rows& outputs, const Rows& inputs, Taps taps, const float* weights) {
  Product product = product_of_taps(inputs, taps);
  product.right = weights;
  product.result = outputs.values;
  product.columns = static_cast<int>(outputs.pitch);
  product.mask = outputs.mask;
  return product;
}

}  // namespace

Tensor Convolution::forward(Pass& pass, Tensor inputs) const {
  Tensor outputs = make_tensor_like(pass.calculator, inputs, shape_.units);
  Product product = product_into(outputs, inputs, shape_.taps, pass.weights + place_of(1, 0));
  product.bias = pass.weights + place_of(0, 0);
  product.rectifies = shape_.rectifies;
  pass.calculator.multiply(product);
  pass.keep(inputs);
  return outputs;
}

void Convolution::find_gradient(Pass& pass, const Tensor& inputs, const Tensor& slopes) const {
  Product product = product_of_taps(inputs, shape_.taps);
  std::swap(product.left_rows, product.left_terms);
  std::swap(product.rows, product.terms);
  product.right = slopes.values;
  product.columns = padded(shape_.units);
  product.terms_per_part = rows_per_part;
  product.result = pass.gradient + place_of(1, 0);
  if (shape_.learns_bias) sum_rows(pass.calculator, slopes, pass.gradient + place_of(0, 0));
  if (product.parts() == 1) return pass.calculator.multiply(product);

  const int weights = product.rows * product.columns;
  const Tensor parts = make_tensor(pass.calculator, {product.parts()}, weights, weights);
  float* gradient = std::exchange(product.result, parts.values);
  pass.calculator.multiply(product);
  sum_rows(pass.calculator, parts, gradient);
}

Tensor Convolution::backward(Pass& pass, Tensor slopes) const {
  const Tensor inputs = Pass::take_last(pass.kept);
  find_gradient(pass, inputs, slopes);
  if (first_ == 0) return {};

  const int taps = static_cast<int>(shape_.taps);
  const Rows weights = rows_at(pass.weights + place_of(1, 0), shape_.terms(), shape_.units, padded(shape_.units));
  const Tensor turned = make_tensor(pass.calculator, {taps * shape_.units}, shape_.inputs, padded(shape_.inputs));
  pass.calculator.run(turned.padded_extent(), TurnWeights{weights, turned, taps});
  Tensor earlier = make_tensor_like(pass.calculator, inputs, shape_.inputs);
  pass.calculator.multiply(product_into(earlier, slopes, shape_.taps, turned.values));
  return earlier;
}

void Convolution::initialise(std::span<float> weights, std::uint64_t seed) const {
  const float bound = 1 / std::sqrt(static_cast<float>(shape_.terms() + 1));
  for (int term = shape_.learns_bias ? 0 : 1; term <= shape_.terms(); ++term) {
    for (int unit = 0; unit < shape_.units; ++unit)
      weights[place_of(term, unit)] = bound * around_zero(random_rank(seed, place_of(term, unit)));
  }
}

void Convolution::save(std::span<const float> weights, std::span<const float> /*running*/,
                       std::vector<Matrix>& saved) const {
  Matrix& rows = saved.emplace_back(shape_.units, 1 + shape_.terms());
  for (std::size_t unit = 0; unit < rows.rows; ++unit) {
    for (int term = 0; term < rows.columns; ++term) rows.row(unit)[term] = weights[place_of(term, unit)];
  }
}

void Convolution::load(const Matrix& saved, std::span<float> weights) const {
  for (std::size_t unit = 0; unit < saved.rows; ++unit) {
    for (int term = 0; term < saved.columns; ++term) weights[place_of(term, unit)] = saved.row(unit)[term];
  }
}

}  // namespace geo::network
