#include "cuda/cost_predictor.cuh"
#include "geo/learn/methods/spectral_angle/cost.hpp"

namespace geo::gpu {

std::unique_ptr<Predictor> methods::spectral_angle(const Model& model, SearchKind /*search*/, const Device& device) {
  return std::make_unique<CostPredictor<SpectralAngleCost>>(model, device);
}

}  // namespace geo::gpu
