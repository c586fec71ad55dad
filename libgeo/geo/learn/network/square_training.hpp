#pragma once

// Training a network on squares of a scene.

#include "geo/learn/network/trainer.hpp"
#include "geo/samples/dataset.hpp"

namespace geo::network {

inline constexpr int square_side = 64;

/// Each square holds a sample, and is turned, mirrored and brightened at random. Its other samples teach too, and the
/// rest of its pixels are only seen. The samples have their surroundings.
Batches batches_of_squares(Calculator& calculator, const Dataset& samples, const Model& model, int batch_size);

}  // namespace geo::network
