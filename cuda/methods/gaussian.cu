#include "cuda/cost_predictor.cuh"
#include "geo/learn/methods/gaussian/cost.hpp"

namespace geo::gpu {

std::unique_ptr<Predictor> methods::mahalanobis(const Model& model, SearchKind /*search*/, const Device& device) {
  return std::make_unique<CostPredictor<GaussianCost>>(model, device);
}

std::unique_ptr<Predictor> methods::max_likelihood(const Model& model, SearchKind /*search*/, const Device& device) {
  return std::make_unique<CostPredictor<GaussianCost>>(model, device);
}

}  // namespace geo::gpu
