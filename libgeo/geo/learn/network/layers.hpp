#pragma once

// The layers that stand between convolutions.

#include "geo/learn/network/layer.hpp"

namespace geo::network {

/// Gives each channel a mean of 0 and a deviation of 1 in the batch, and then a gain and a bias. It is only for
/// training: what it has learnt is saved as a part of the convolution before it. `channels` has no idle ones.
std::unique_ptr<Layer> make_normalisation(int channels, std::size_t first_weight);
inline std::size_t weights_of_normalisation(int channels) { return std::size_t{2} * channels; }

/// Drops what is below 0, and a share of the rest at random. It too is only for training.
std::unique_ptr<Layer> make_rectifier(float dropout);

/// Halves an image by the means of 2 × 2 pixels, and leaves it as a skip.
std::unique_ptr<Layer> make_pooling();
/// Doubles an image by repeating its pixels, and adds the last skip.
std::unique_ptr<Layer> make_enlarging();

/// Makes a series of each sample's features. `cells` are periods × `bands`. It must be the first layer.
std::unique_ptr<Layer> make_sequencing(std::vector<SeriesCell> cells, int bands);
/// Makes each series one row, with the features that are `undated` at its end.
std::unique_ptr<Layer> make_flattening(std::vector<int> undated);

}  // namespace geo::network
