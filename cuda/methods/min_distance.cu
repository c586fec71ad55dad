#include "cuda/cost_predictor.cuh"
#include "geo/learn/methods/min_distance/cost.hpp"

namespace geo::gpu {

std::unique_ptr<Predictor> methods::min_distance(const Model& model, SearchKind /*search*/, const Device& device) {
  return std::make_unique<CostPredictor<MinDistanceCost>>(model, device);
}

}  // namespace geo::gpu
