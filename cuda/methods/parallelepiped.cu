#include "cuda/cost_predictor.cuh"
#include "geo/learn/methods/parallelepiped/cost.hpp"

namespace geo::gpu {

std::unique_ptr<Predictor> methods::parallelepiped(const Model& model, SearchKind /*search*/, const Device& device) {
  return std::make_unique<CostPredictor<ParallelepipedCost>>(model, device);
}

}  // namespace geo::gpu
