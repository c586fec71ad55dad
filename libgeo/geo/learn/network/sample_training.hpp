#pragma once

// Training a network that sees each sample by itself.

#include "geo/learn/network/trainer.hpp"
#include "geo/samples/dataset.hpp"

namespace geo::network {

struct SampleSchedule {
  std::size_t batch_size = 0;
  float peak_rate = 0;
  float weight_decay = 0;
};

/// For the epochs of the model's recipe. `features` are those of `samples` after scaling.
void train_on_samples(const Network& network, Calculator& calculator, const SampleSchedule& schedule, Matrix features,
                      const Dataset& samples, const Progress& progress, Model& model);

}  // namespace geo::network
