#pragma once

#include <cstddef>

#include "geo/math/portable.hpp"

namespace geo::math {

/// An inner node's index, or the complement of a leaf's.
using NodeRef = std::int32_t;

struct alignas(16) TreeNode {
  std::int32_t axis;
  float split;
  NodeRef child[2];
};

/// Enough for the largest number of samples in the smallest leaves.
inline constexpr int deepest_tree = 24;

/// A balanced kd-tree over the samples, in host or device memory.
struct TreeView {
  int width = 0;  ///< features, and zeros after them
  int leaf_size = 0;
  int leaves = 0;
  int side_bits = 0;  ///< how many features refine a packet key
  NodeRef root = -1;
  const TreeNode* nodes = nullptr;
  const float* boxes = nullptr;            ///< [node][feature][low 0, high 0, low 1, high 1] of the two children
  const float* values = nullptr;           ///< [leaf][feature][slot]; infinite in an unused slot
  const std::uint32_t* samples = nullptr;  ///< [leaf][slot]
  const float* centres = nullptr;          ///< [leaf][side_bits]

  GEO_HOST_DEVICE const float* boxes_of(NodeRef node) const {
    return boxes + static_cast<std::size_t>(node) * width * 4;
  }
  GEO_HOST_DEVICE const float* values_of(int leaf) const {
    return values + static_cast<std::size_t>(leaf) * width * leaf_size;
  }

  GEO_HOST_DEVICE NodeRef step(NodeRef node, const float* pixel) const {
    return nodes[node].child[pixel[nodes[node].axis] >= nodes[node].split ? 1 : 0];
  }

  /// Pixels with near keys have near spectra: the key is the pixel's leaf, then its side of that leaf's centre
  /// in each feature. The sides are in Gray order, in which successive keys differ in one side only.
  GEO_HOST_DEVICE std::uint32_t packet_key(int leaf, const float* pixel) const {
    auto key = static_cast<std::uint32_t>(leaf);
    const float* centre = centres + static_cast<std::size_t>(leaf) * side_bits;
    for (int i = 0; i < side_bits; ++i) key = key << 1 | ((key & 1) ^ (pixel[i] > centre[i] ? 1 : 0));
    return key;
  }
};

}  // namespace geo::math
