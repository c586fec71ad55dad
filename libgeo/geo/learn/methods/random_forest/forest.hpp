#pragma once

#include "geo/learn/method.hpp"

namespace geo {

/// Two words of a forest's parameters.
struct __attribute__((may_alias, aligned(8))) ForestNode {
  float threshold;  ///< in a leaf, the class's index
  std::uint32_t
      link;  ///< 0 in a leaf; else the first of the two children, within the tree, and the feature in the low bits
};

/// A forest's parameters, in host or device memory. They begin with a node for each tree and one more, whose links
/// say where the trees start and where the last ends.
struct ForestView {
  const ForestNode* nodes = nullptr;
  int trees = 0;
  int feature_bits = 0;
  int classes = 0;

  ForestView() = default;
  ForestView(const Model& model, const float* parameters)
      : nodes(reinterpret_cast<const ForestNode*>(parameters)),
        trees(model.recipe.trees),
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
  GEO_INLINE void store_prediction(const math::Decider& planes, std::size_t at, const Votes& votes) const {
    const auto share = [&](int index) { return static_cast<float>(votes[index]) / static_cast<float>(trees); };
    int winner = 0;
    for (int index = 0; index < classes; ++index) {
      if (votes[index] > votes[winner]) winner = index;
      planes.store_probability(at, index, share(index));
    }
    planes.store(at, {static_cast<std::uint16_t>(winner), share(winner), 0});
  }
};

/// Breiman's random forest: each tree is grown in full on a bootstrap sample, by Gini impurity, trying the square root
/// of the number of features at each node.
struct RandomForest {
  static constexpr Method about{.name = "random-forest", .has_trees = true, .probabilities = true, .distance = false};

  static void fit(Model& model, Warnings& warnings);

  /// Whether every path ends in a class.
  static bool is_sound(const Model& model) {
    const ForestView forest(model, model.parameters.data());
    const std::size_t count = model.parameters.size() / 2;
    if (count <= static_cast<std::size_t>(forest.trees)) return false;
    for (int index = 0; index < forest.trees; ++index) {
      const std::uint32_t start = forest.nodes[index].link;
      const std::uint32_t end = forest.nodes[index + 1].link;
      if (start >= end || end > count) return false;
      for (std::uint32_t at = 0; at < end - start; ++at) {
        const ForestNode node = forest.nodes[start + at];
        const std::uint32_t child = node.link >> forest.feature_bits;
        const bool leaf = node.link == 0 && node.threshold >= 0 && node.threshold < static_cast<float>(forest.classes);
        const bool fork = child > at && child < end - start - 1 &&
                          static_cast<int>(forest.feature_of(node.link)) < model.scaling.features();
        if (!leaf && !fork) return false;
      }
    }
    return true;
  }
};

}  // namespace geo
