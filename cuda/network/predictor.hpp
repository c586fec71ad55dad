#pragma once

#include "cuda/predictor.hpp"

namespace geo::gpu {

/// For a model of any `NetworkMethod`.
std::unique_ptr<Predictor> make_network_predictor(const Model& model, const Device& device);

}  // namespace geo::gpu
