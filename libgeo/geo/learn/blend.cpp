#include "geo/learn/blend.hpp"

namespace geo {

bool is_blended(const Recipe& recipe) { return recipe.method_names().size() > 1 || recipe.number("balance") > 0; }

std::vector<const Model*> parts_of(const Model& model) {
  if (model.members.empty()) return {&model};
  std::vector<const Model*> parts(model.members.size());
  for (std::size_t index = 0; index < parts.size(); ++index) parts[index] = &model.members[index];
  return parts;
}

/// Sizes serve as well as shares, since the probabilities are then scaled to sum to 1.
std::vector<double> balancing_weights(const Recipe& recipe, std::span<const std::size_t> class_sizes) {
  const double balance = recipe.number("balance").value();
  std::vector<double> weights(class_sizes.size());
  std::ranges::transform(class_sizes, weights.begin(),
                         [&](std::size_t size) { return std::pow(std::max<std::size_t>(size, 1), -balance); });
  return weights;
}

std::size_t blend_bytes_per_pixel(const Recipe& recipe, std::size_t classes) {
  if (!is_blended(recipe)) return 0;
  const Blend blend{.parts = static_cast<int>(recipe.method_names().size()), .classes = static_cast<int>(classes)};
  return blend.plane_count() * sizeof(float);
}

}  // namespace geo
