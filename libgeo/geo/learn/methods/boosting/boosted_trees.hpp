#pragma once

#include "geo/learn/methods/common/trees.hpp"

namespace geo {

/// A tree for each output and round, output by output. An output is the logit of a class or the estimate of a quantity,
/// and is the sum of its trees' values, in order.
struct BoostedTrees : DecisionTrees {
  /// The CPU keeps a pixel's node, and its place among a feature's thresholds, in a byte each.
  static constexpr std::size_t most_nodes = 127;
  static constexpr std::size_t most_thresholds = 255;

  int rounds;
  int outputs;

  BoostedTrees(const Model& model, const std::uint32_t* words)
      : DecisionTrees(model, words, model.recipe.integer("trees") * static_cast<int>(model.size().outputs())),
        rounds(model.recipe.integer("trees")),
        outputs(static_cast<int>(model.size().outputs())) {}
};

}  // namespace geo
