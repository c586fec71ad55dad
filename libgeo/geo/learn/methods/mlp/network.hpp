#pragma once

#include "geo/learn/model.hpp"

// A multi-layer perceptron. A model's arrays are "layer1", "layer2" and so on, with a row for each unit: its bias, and
// then the weight of each input. A unit starts from its bias and adds its inputs in order, by fused multiply-adds, on
// every device. Hidden units then drop what is below 0, and the last layer gives each class's logit, or the
// estimate of each quantity.
namespace geo {

inline std::string layer_name(std::size_t index) { return "layer" + std::to_string(index + 1); }

/// The number of features, each hidden layer's units, and the number of classes or quantities.
inline std::vector<int> network_widths(const Recipe& recipe, const ModelSize& size) {
  std::vector<int> widths = recipe.integers("hidden");
  widths.insert(widths.begin(), size.features);
  widths.push_back(static_cast<int>(size.outputs()));
  return widths;
}

inline std::vector<const Matrix*> layers_of(const Model& model) {
  std::vector<const Matrix*> layers(model.recipe.integers("hidden").size() + 1);
  for (std::size_t index = 0; index < layers.size(); ++index) layers[index] = model.find<Matrix>(layer_name(index));
  return layers;
}

}  // namespace geo
