#pragma once

#include "geo/core/progress.hpp"
#include "geo/learn/methods/mlp/network.hpp"

namespace geo {

/// How many samples each step of training learns from.
std::size_t batch_size(std::size_t samples);

/// Turns the outputs for the sample of one row, which lie `step` apart, into the slopes of the loss.
using Loss = std::function<void(std::uint32_t row, float* outputs, int count, int step)>;

/// They refer to the samples' classes, or to their values as quantities × samples.
Loss cross_entropy(std::span<const std::uint16_t> classes);
Loss squared_error(const Matrix& values);

/// Gives the model its layers, which are the same on any instruction set and number of threads.
void train_network(Model& model, const Matrix& samples, const Loss& loss, const Progress& progress);

/// What that takes for a network of these widths.
std::size_t network_training_bytes(const std::vector<int>& widths, std::size_t samples);

}  // namespace geo
