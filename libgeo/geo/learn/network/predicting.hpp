#pragma once

#include "geo/learn/network/network.hpp"

namespace geo::network {

/// A model's network with its weights on one device. Several threads may use it, each with a calculator of that device.
class LoadedNetwork {
 public:
  LoadedNetwork(Network network, const Model& model, Calculator& calculator);

  Cost cost() const { return network_.cost(); }

  /// Hands the scores of each row that has data to the decider, as its pixels from `first` on. `features` has a mask.
  void score_rows(Calculator& calculator, const Rows& features, const math::Decider& decider, std::size_t first) const;

  /// The same for a network that looks round a pixel. The rows are the pixels of this window of the scene.
  void score_image(Calculator& calculator, const Rows& features, const Window& window,
                   const math::Decider& decider) const;

 private:
  Network network_;
  std::shared_ptr<float> weights_;
  std::shared_ptr<float> ranges_;
};

}  // namespace geo::network
