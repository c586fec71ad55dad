#pragma once

#include "cuda/launch.cuh"
#include "cuda/predictor.hpp"
#include "geo/learn/methods/common/class_costs.hpp"

namespace geo::gpu {

template <class Cost>
__global__ void score_by_costs(const ClassCosts costs, const Features features, const math::Decider decider) {
  const std::size_t at = thread_index();
  if (at >= features.pixels || !features.valid[at]) return;
  const auto cost_of = [&](int index) {
    return Cost::template cost<float>(costs.of(index), features[at], costs.features);
  };
  float least = HUGE_VALF;
  int winner = 0;
  for (int index = 0; index < costs.classes; ++index) {
    const float cost = cost_of(index);
    winner = cost < least ? index : winner;
    least = math::lesser(cost, least);
  }
  store_prediction<Cost>(decider, at, costs, features[at], winner, least, cost_of);
}

/// For a method that gives each class a cost: see class_costs.hpp.
template <class Cost>
class CostPredictor final : public Predictor {
 public:
  CostPredictor(const Model& model, const Device& device)
      : Predictor(model, device),
        parameters_(device.keep(model.array<Matrix>("parameters").values)),
        costs_(model, parameters_.get()) {}

  void queue(const Features& features, const math::Decider& decider, Stream& stream) const override {
    score_by_costs<Cost><<<blocks_for(features.pixels, 256), 256, 0, stream.handle()>>>(costs_, features, decider);
    check_launch();
  }

 private:
  DeviceArray<float> parameters_;
  ClassCosts costs_;
};

}  // namespace geo::gpu
