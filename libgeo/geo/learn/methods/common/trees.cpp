#include "geo/learn/methods/common/trees.hpp"

namespace geo {

bool has_sound_trees(const Model& model, int trees, const std::function<bool(float)>& is_leaf_value) {
  const auto* words = model.find<Buffer<std::uint32_t>>("nodes");
  if (!words) return false;
  const DecisionTrees view(model, words->data(), trees);
  const std::size_t count = words->size() / 2;
  if (count <= static_cast<std::size_t>(trees)) return false;
  for (int index = 0; index < trees; ++index) {
    const std::uint32_t start = view.nodes[index].link;
    const std::uint32_t end = view.nodes[index + 1].link;
    if (start >= end || end > count) return false;
    for (std::uint32_t at = 0; at < end - start; ++at) {
      const TreeNode node = view.nodes[start + at];
      const std::uint32_t child = node.link >> view.feature_bits;
      const bool is_fork = child > at && child < end - start - 1 &&
                           static_cast<int>(view.feature_of(node.link)) < model.scaling.features();
      if (node.link == 0 ? !is_leaf_value(node.threshold) : !is_fork) return false;
    }
  }
  return true;
}

}  // namespace geo
