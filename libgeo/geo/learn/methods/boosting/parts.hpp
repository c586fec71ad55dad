#pragma once

#include "geo/learn/method.hpp"
#include "geo/learn/methods/boosting/bins.hpp"

namespace geo {

inline constexpr std::size_t boosted_leaves = 31;

/// The samples with their features' bins in place of the values.
struct BinnedSamples {
  std::size_t rows;
  std::vector<Bins> bins;      ///< of each feature
  Buffer<std::uint8_t> codes;  ///< [feature][row]

  explicit BinnedSamples(const Matrix& samples);
};

/// The first and second derivatives of a sample's loss, by the logit of one class.
struct Slopes {
  float gradient;
  float hessian;
};

/// Grows the tree that lowers the loss most, leaf by leaf, and adds its values to the samples' `logits`.
std::vector<TreeNode> grow_boosted_tree(const Model& model, const BinnedSamples& samples,
                                        std::span<const Slopes> slopes, float* logits);
/// What one such call takes.
std::size_t boosted_tree_bytes(const ModelSize& size);

namespace cpu {

/// Pixels at `node` go to `child`, or to the next node if the feature's bin has a greater code.
struct ByteSplit {
  int feature;
  std::int8_t node;
  std::int8_t code;
  std::int8_t child;
};

struct ByteTrees {
  BoostedTrees view;
  std::vector<std::vector<ByteSplit>> splits;  ///< of each tree, parents first
};

std::unique_ptr<Predictor> make_boosting_predictor(const Model& model);

}  // namespace cpu

}  // namespace geo
