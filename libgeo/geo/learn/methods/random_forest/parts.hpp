#pragma once

#include <cmath>

#include "geo/core/progress.hpp"
#include "geo/learn/method.hpp"
#include "geo/learn/methods/random_forest/tree_grower.hpp"
#include "geo/samples/dataset.hpp"

namespace geo {

/// How many samples a thread takes at once, to count the votes of the trees that left them out.
inline constexpr std::size_t out_of_bag_rows = 8192;

/// At each node. For quantities it is all of a few features, or a third of many, since most say little of any one.
inline std::size_t features_to_try(const ModelSize& size) {
  if (size.quantities == 0) return static_cast<std::size_t>(std::sqrt(size.features));
  return std::max(std::min(size.features, 32), size.features / 3);
}

/// Those of all its forests.
inline std::size_t forest_trees(const Recipe& recipe, const ModelSize& size) {
  return recipe.integer("trees") * std::max<std::size_t>(size.quantities, 1);
}

/// Gives the model its "nodes" and its importances and, if it has classes, its out-of-bag accuracy.
void grow_forest(Model& model, const Matrix& samples, const Targets& targets, const Progress& progress);

namespace cpu {

std::unique_ptr<Predictor> make_forest_predictor(const Model& model);

/// For `count` samples from `first` on, and for each class, the votes of the trees that left the sample out.
std::vector<std::uint16_t> out_of_bag_votes(const ForestView& forest, std::span<const GrownTree> trees,
                                            const Matrix& samples, std::size_t first, int count);

}  // namespace cpu

}  // namespace geo
