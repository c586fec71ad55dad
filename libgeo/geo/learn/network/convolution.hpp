#pragma once

#include "geo/learn/network/layer.hpp"

namespace geo::network {

/// Which rows a unit sees: its own, those of three periods, or those of 3 × 3 pixels. The value is their number.
enum class Taps : std::uint8_t { one = 1, in_time = 3, in_space = 9 };

/// Each unit starts from its bias, and adds its weighted inputs tap by tap. With one tap it is a dense layer. With more
/// its inputs have no idle channels.
class Convolution final : public Layer {
 public:
  struct Shape {
    Taps taps = Taps::one;
    int inputs = 0;
    int units = 0;
    bool learns_bias = true;
    bool rectifies = false;  ///< only for predicting

    int terms() const { return static_cast<int>(taps) * inputs; }
    /// A row of biases, and one for each term.
    std::size_t weights() const { return static_cast<std::size_t>(1 + terms()) * padded(units); }
  };

  Convolution(const Shape& shape, std::size_t first_weight) : shape_(shape), first_(first_weight) {}

  const Shape& shape() const { return shape_; }

  Tensor forward(Pass& pass, Tensor inputs) const override;
  /// The first of a network gives no slopes.
  Tensor backward(Pass& pass, Tensor slopes) const override;
  void initialise(std::span<float> weights, std::uint64_t seed) const override;
  void save(std::span<const float> weights, std::span<const float> running, std::vector<Matrix>& saved) const override;
  void load(const Matrix& saved, std::span<float> weights) const;

 private:
  /// Of the weight of a unit's `term`, where 0 is its bias.
  std::size_t place_of(std::size_t term, std::size_t unit) const { return first_ + term * padded(shape_.units) + unit; }
  void find_gradient(Pass& pass, const Tensor& inputs, const Tensor& slopes) const;

  Shape shape_;
  std::size_t first_;
};

}  // namespace geo::network
