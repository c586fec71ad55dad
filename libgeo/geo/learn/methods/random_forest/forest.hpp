#pragma once

#include "geo/learn/model.hpp"
#include "geo/math/decider.hpp"

namespace geo {

/// Two words of a model's array "nodes".
struct __attribute__((may_alias, aligned(8))) ForestNode {
  float threshold;  ///< in a leaf, the class's index
  std::uint32_t
      link;  ///< 0 in a leaf; else the first of the two children, within the tree, and the feature in the low bits
};

/// A forest's nodes, in host or device memory. They begin with a node for each tree and one more, whose links
/// say where the trees start and where the last ends.
struct ForestView {
  const ForestNode* nodes = nullptr;
  int trees = 0;
  int feature_bits = 0;
  int classes = 0;

  ForestView() = default;
  ForestView(const Model& model, const std::uint32_t* words)
      : nodes(reinterpret_cast<const ForestNode*>(words)),
        trees(model.recipe.integer("trees")),
        classes(static_cast<int>(model.legend.size())) {
    while (1 << feature_bits < model.scaling.features()) ++feature_bits;
  }

  GEO_INLINE const ForestNode* tree(int index) const { return nodes + nodes[index].link; }
  GEO_INLINE std::uint32_t feature_of(std::uint32_t link) const { return link & ((1U << feature_bits) - 1); }

  /// The class that one tree gives. Values above a node's threshold go to its second child.
  template <class Pixel>
  GEO_INLINE int vote(const ForestNode* root, const Pixel& pixel) const {
    ForestNode node = *root;
    while (node.link != 0)
      node = root[(node.link >> feature_bits) + (pixel[feature_of(node.link)] > node.threshold ? 1 : 0)];
    return static_cast<int>(node.threshold);
  }

  /// Whether the trees after the first `done` can no longer change the winner.
  template <class Votes>
  GEO_INLINE bool is_decided(const Votes& votes, int done) const {
    int first = 0;
    int second = 0;
    for (int index = 0; index < classes; ++index) {
      second = math::greater<int>(second, math::lesser<int>(first, votes[index]));
      first = math::greater<int>(first, votes[index]);
    }
    return first - second > trees - done;
  }

  /// A tie goes to the first class.
  template <class Votes>
  GEO_INLINE void store_prediction(const math::Decider& decider, std::size_t at, const Votes& votes) const {
    const auto share = [&](int index) { return static_cast<float>(votes[index]) / static_cast<float>(trees); };
    int winner = 0;
    for (int index = 0; index < classes; ++index) {
      if (votes[index] > votes[winner]) winner = index;
      decider.store_probability(at, index, share(index));
    }
    decider.store(at, {static_cast<std::uint16_t>(winner), share(winner), 0});
  }
};

}  // namespace geo
