#pragma once

// A network is a list of layers. A model keeps the weights of its convolutions as the arrays "layer1", "layer2" and
// so on.

#include "geo/learn/model.hpp"
#include "geo/learn/network/convolution.hpp"

namespace geo::network {

enum class Purpose : std::uint8_t { training, predicting };

/// A convolution whose outputs are rectified.
struct Hidden {
  Taps taps = Taps::one;
  int units = 0;
  bool is_normalised = false;  ///< its units are then a multiple of `Product::column_multiple`
  float dropout = 0;
};

/// What a network takes. All but its weights are for each sample or pixel.
struct Cost {
  std::size_t weights = 0;
  double terms = 0;                ///< of its products
  double values = 0;               ///< that all its layers make
  std::size_t values_at_once = 0;  ///< that it holds while it predicts
};

class Network {
 public:
  Network(Purpose purpose, int features);

  void add_hidden(const Hidden& hidden);
  /// Of one tap, and not rectified.
  void add_linear(int units);
  void add_pooling();
  void add_enlarging();
  void add_sequencing(std::vector<SeriesCell> cells, int bands);
  void add_flattening(std::vector<int> undated);

  /// They fill whole rows of `weights_per_row`.
  std::size_t weight_count() const { return (weight_count_ + weights_per_row - 1) / weights_per_row * weights_per_row; }
  static constexpr int weights_per_row = 256;

  Cost cost() const;

  /// An image's sides and its place in the scene must be multiples of this, for its poolings.
  int alignment() const { return 1 << poolings_; }

  Tensor forward(Pass& pass, Tensor features) const;
  /// Leaves the gradient in the pass.
  void backward(Pass& pass, Tensor slopes) const;

  std::vector<float> first_weights(std::uint64_t seed) const;
  void save(std::span<const float> weights, std::span<const float> running, Model& model) const;
  /// Whether a model from a file has the arrays that `load` reads.
  bool fits(const Model& model) const;
  std::vector<float> load(const Model& model) const;
  /// The name of the array of its last convolution.
  std::string last_array() const;

 private:
  void add_convolution(const Convolution::Shape& shape);
  /// Notes that a layer makes so many channels, in `rows_` rows.
  void add_values(int channels);

  Purpose purpose_;
  // After the layers so far, a sample or a pixel has so many rows of so many channels.
  double rows_ = 1;
  int channels_ = 0;
  std::vector<double> values_;  // that each of those layers makes for it
  double skipped_values_ = 0;
  double terms_ = 0;
  int poolings_ = 0;
  std::size_t weight_count_ = 0;
  std::vector<std::unique_ptr<Layer>> layers_;
  std::vector<const Convolution*> convolutions_;
};

}  // namespace geo::network
