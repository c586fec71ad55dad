#include "cuda/network/predictor.hpp"

namespace geo::gpu {

std::unique_ptr<Predictor> methods::mlp(const Model& model, SearchKind /*search*/, const Device& device) {
  return make_network_predictor(model, device);
}

}  // namespace geo::gpu
