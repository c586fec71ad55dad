#pragma once

#include <vector>

#include "geo/core/matrix.hpp"
#include "geo/math/tree_view.hpp"

namespace geo {

/// The samples that can be among a pixel's k nearest: all but the (k+1)-th and later copies of the same features.
/// Without those, a value shared by most samples does not make every search visit them all.
std::vector<std::uint32_t> eligible_samples(const Matrix& samples, int k);

struct TreeShape {
  int leaf_size = 16;
  int width = 0;       ///< at least the number of features
  bool sorted = true;  ///< false: leaves in the samples' order and no nodes, for brute force
};

/// Owns the arrays of a `math::TreeView`. Each node splits its axis of largest variance, as near to the median
/// as leaves all but the last leaf full.
struct Tree {
  TreeShape shape;
  int leaves = 0;
  int side_bits = 0;
  math::NodeRef root = -1;
  std::vector<math::TreeNode> nodes;
  Buffer<float> boxes;
  Buffer<float> values;
  Buffer<std::uint32_t> samples;
  Buffer<float> centres;

  /// `place` gives the address at which each array will be read.
  template <class Place>
  math::TreeView view(Place place) const {
    return {shape.width,  shape.leaf_size, leaves,        side_bits,      root,
            place(nodes), place(boxes),    place(values), place(samples), place(centres)};
  }
  math::TreeView view() const {
    return view([](const auto& array) { return array.data(); });
  }
};

/// A tree that serves searches for up to `k` neighbours.
Tree build_tree(const Matrix& samples, int k, const TreeShape& shape);

}  // namespace geo
