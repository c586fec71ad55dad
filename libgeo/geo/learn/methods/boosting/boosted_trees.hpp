#pragma once

#include "geo/learn/trees.hpp"

namespace geo {

/// A tree for each class and round, class by class. A class's logit is the sum of its trees' values, in order.
struct BoostedTrees : DecisionTrees {
  /// The CPU keeps a pixel's node, and its place among a feature's thresholds, in a byte each.
  static constexpr std::size_t most_nodes = 127;
  static constexpr std::size_t most_thresholds = 255;

  int rounds;
  int classes;

  BoostedTrees(const Model& model, const std::uint32_t* words)
      : DecisionTrees(model, words, model.recipe.integer("trees") * static_cast<int>(model.legend.size())),
        rounds(model.recipe.integer("trees")),
        classes(static_cast<int>(model.legend.size())) {}
};

}  // namespace geo
