#pragma once

#include <vector>

#include "geo/learn/network/tensor.hpp"

namespace geo::network {

/// One run through the layers. Its lists of weights are on the calculator's device, and all have one layout.
struct Pass {
  Calculator& calculator;
  float* weights = nullptr;

  // These are for training.
  float* gradient = nullptr;
  float* running = nullptr;  ///< what layers note of their inputs, beside their weights
  std::size_t step = 0;
  std::uint64_t seed = 0;

  Tensor features;            ///< that the first layer was given
  std::vector<Tensor> skips;  ///< on the way down a U, what the way up will add
  std::vector<Tensor> kept;   ///< on the way forward, what the way back will need

  void keep(const Tensor& tensor) {
    if (gradient) kept.push_back(tensor);
  }
  static Tensor take_last(std::vector<Tensor>& tensors) {
    Tensor last = std::move(tensors.back());
    tensors.pop_back();
    return last;
  }
};

/// It has no state but its shape, and where its weights lie among the network's.
class Layer {
 public:
  virtual ~Layer() = default;

  /// Either may change the tensor that it is given. `backward` turns the slopes of the loss at its outputs into those
  /// at its inputs, and writes its weights' to the gradient.
  virtual Tensor forward(Pass& pass, Tensor inputs) const = 0;
  virtual Tensor backward(Pass& pass, Tensor slopes) const = 0;

  /// These have the lists of the whole network, on the host. Its weights are 0 beforehand.
  virtual void initialise(std::span<float> /*weights*/, std::uint64_t /*seed*/) const {}
  /// Adds to what the model keeps: for each convolution a row for each unit, with its bias and then its weights.
  virtual void save(std::span<const float> /*weights*/, std::span<const float> /*running*/,
                    std::vector<Matrix>& /*saved*/) const {}
};

}  // namespace geo::network
