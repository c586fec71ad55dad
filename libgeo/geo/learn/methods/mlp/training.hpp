#pragma once

#include "geo/core/progress.hpp"
#include "geo/learn/methods/mlp/network.hpp"

namespace geo {

/// How many samples each step of training learns from.
std::size_t batch_size(std::size_t samples);

/// Gives the model its layers, which are the same on any instruction set and number of threads.
void train_network(Model& model, const Matrix& samples, std::span<const std::uint16_t> classes,
                   const Progress& progress);

/// What that takes for a network of these widths.
std::size_t network_training_bytes(const std::vector<int>& widths, std::size_t samples);

}  // namespace geo
