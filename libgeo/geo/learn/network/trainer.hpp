#pragma once

#include "geo/core/progress.hpp"
#include "geo/learn/network/network.hpp"

namespace geo::network {

/// What one step learns from. Each row has a target for each quantity, or else one with its class's index.
struct Batch {
  Tensor features;
  Tensor targets;
};

/// It is asked for each step in turn.
using Batches = std::function<Batch(std::size_t step)>;

struct Schedule {
  std::size_t steps = 0;
  float peak_rate = 0;
  float weight_decay = 0;
};

/// Runs a batch forward and back, which leaves in the pass the gradient of the sum of its rows' losses.
void find_gradient(const Network& network, Pass& pass, const Batch& batch, bool has_quantities);

/// Gives the model its layers, which are the same on any device, instruction set and number of threads.
void train(const Network& network, Calculator& calculator, const Schedule& schedule, const Batches& batches,
           const Progress& progress, Model& model);

}  // namespace geo::network
