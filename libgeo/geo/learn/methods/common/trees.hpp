#pragma once

// Decision trees, as a forest and boosting keep them in a model's array "nodes".

#include <functional>

#include "geo/core/limits.hpp"
#include "geo/learn/method_option.hpp"
#include "geo/learn/model.hpp"

namespace geo {

inline constexpr MethodOption trees_option{.name = "trees",
                                           .kind = MethodOption::Kind::integer,
                                           .help = "The size of a random forest, or the rounds of boosting",
                                           .fallback = "100",
                                           .minimum = 1,
                                           .maximum = limits::trees};

inline constexpr std::size_t most_tree_nodes = 1U << 30;

/// Two words of the array.
struct __attribute__((may_alias, aligned(8))) TreeNode {
  float threshold;  ///< in a leaf, its value
  /// 0 in a leaf; else the first of the two children, within the tree, and the feature in the low bits.
  std::uint32_t link;
};

/// The nodes, in host or device memory. They begin with a node for each tree and one more, whose links say where the
/// trees start and where the last ends.
struct DecisionTrees {
  const TreeNode* nodes = nullptr;
  int trees = 0;
  int feature_bits = 0;

  DecisionTrees(const Model& model, const std::uint32_t* words, int count)
      : nodes(reinterpret_cast<const TreeNode*>(words)), trees(count) {
    while (1 << feature_bits < model.scaling.features()) ++feature_bits;
  }

  GEO_INLINE const TreeNode* tree(int index) const { return nodes + nodes[index].link; }
  std::span<const TreeNode> nodes_of(int index) const { return {tree(index), tree(index + 1)}; }
  GEO_INLINE std::uint32_t feature_of(std::uint32_t link) const { return link & ((1U << feature_bits) - 1); }

  /// Values above a node's threshold go to its second child.
  template <class Pixel>
  GEO_INLINE float leaf_value(int index, const Pixel& pixel) const {
    const TreeNode* root = tree(index);
    TreeNode node = *root;
    while (node.link != 0)
      node = root[(node.link >> feature_bits) + (pixel[feature_of(node.link)] > node.threshold ? 1 : 0)];
    return node.threshold;
  }
};

/// Whether the model has so many trees, and every path ends in a leaf whose value passes the test.
bool has_sound_trees(const Model& model, int trees, const std::function<bool(float)>& is_leaf_value);

}  // namespace geo
