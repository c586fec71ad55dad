#include "geo/learn/network/network.hpp"

#include <numeric>

#include "geo/learn/network/layers.hpp"

namespace geo::network {
namespace {

std::string array_name(std::size_t index) { return "layer" + std::to_string(index + 1); }

}  // namespace

Network::Network(Purpose purpose, int features) : purpose_(purpose) { add_values(features); }

void Network::add_values(int channels) {
  channels_ = channels;
  values_.push_back(rows_ * padded(channels));
}

Cost Network::cost() const {
  const double at_once = 2 * std::ranges::max(values_) + skipped_values_;
  return {weight_count(), terms_, std::reduce(values_.begin(), values_.end()), static_cast<std::size_t>(at_once)};
}

void Network::add_convolution(const Convolution::Shape& shape) {
  auto convolution = std::make_unique<Convolution>(shape, weight_count_);
  convolutions_.push_back(convolution.get());
  layers_.push_back(std::move(convolution));
  weight_count_ += shape.weights();
  terms_ += rows_ * static_cast<double>(shape.weights());
  add_values(shape.units);
}

void Network::add_hidden(const Hidden& hidden) {
  add_convolution({.taps = hidden.taps,
                   .inputs = channels_,
                   .units = hidden.units,
                   .learns_bias = !hidden.is_normalised,
                   .rectifies = purpose_ == Purpose::predicting});
  if (purpose_ == Purpose::predicting) return;
  if (hidden.is_normalised) {
    layers_.push_back(make_normalisation(channels_, weight_count_));
    weight_count_ += weights_of_normalisation(channels_);
  }
  layers_.push_back(make_rectifier(hidden.dropout));
}

void Network::add_linear(int units) { add_convolution({.inputs = channels_, .units = units}); }

void Network::add_pooling() {
  layers_.push_back(make_pooling());
  ++poolings_;
  skipped_values_ += values_.back();
  rows_ /= 4;
  add_values(channels_);
}

void Network::add_enlarging() {
  layers_.push_back(make_enlarging());
  rows_ *= 4;
  add_values(channels_);
}

void Network::add_sequencing(std::vector<SeriesCell> cells, int bands) {
  rows_ = Frame::of_series(1, static_cast<int>(cells.size()) / bands).rows();
  add_values(bands);
  layers_.push_back(make_sequencing(std::move(cells), bands));
}

void Network::add_flattening(std::vector<int> undated) {
  const int periods = static_cast<int>(std::exchange(rows_, 1)) - 1;  // the last row is a gap
  add_values(periods * channels_ + static_cast<int>(undated.size()));
  layers_.push_back(make_flattening(std::move(undated)));
}

Tensor Network::forward(Pass& pass, Tensor features) const {
  for (const auto& layer : layers_) features = layer->forward(pass, std::move(features));
  return features;
}

void Network::backward(Pass& pass, Tensor slopes) const {
  for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer)
    slopes = (*layer)->backward(pass, std::move(slopes));
}

std::vector<float> Network::first_weights(std::uint64_t seed) const {
  std::vector<float> weights(weight_count());
  for (const auto& layer : layers_) layer->initialise(weights, seed);
  return weights;
}

void Network::save(std::span<const float> weights, std::span<const float> running, Model& model) const {
  std::vector<Matrix> saved;
  for (const auto& layer : layers_) layer->save(weights, running, saved);
  for (std::size_t index = 0; index < saved.size(); ++index) model.arrays[array_name(index)] = std::move(saved[index]);
}

bool Network::fits(const Model& model) const {
  for (std::size_t index = 0; index < convolutions_.size(); ++index) {
    const Convolution::Shape& shape = convolutions_[index]->shape();
    if (!model.has_matrix(array_name(index), shape.units, 1 + shape.terms())) return false;
  }
  return true;
}

std::vector<float> Network::load(const Model& model) const {
  std::vector<float> weights(weight_count());
  for (std::size_t index = 0; index < convolutions_.size(); ++index)
    convolutions_[index]->load(model.array<Matrix>(array_name(index)), weights);
  return weights;
}

std::string Network::last_array() const { return array_name(convolutions_.size() - 1); }

}  // namespace geo::network
