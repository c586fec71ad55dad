#include "cuda/network/predictor.hpp"

namespace geo::gpu {

#define GEO_DEFINE_PREDICTOR(name)                                                                            \
  std::unique_ptr<Predictor> methods::name(const Model& model, SearchKind /*search*/, const Device& device) { \
    return make_network_predictor(model, device);                                                             \
  }
GEO_DEFINE_PREDICTOR(mlp)
GEO_DEFINE_PREDICTOR(tempcnn)
GEO_DEFINE_PREDICTOR(unet)
#undef GEO_DEFINE_PREDICTOR

}  // namespace geo::gpu
