#pragma once

#include <span>

#include "geo/math/tree_view.hpp"
#include "geo/search/cpu_search.hpp"
#include "geo/search/pixel_order.hpp"
#include "geo/search/short_tree.hpp"

namespace geo::cpu {

inline constexpr int packet_leaf_size = 32;

struct PacketJob {
  math::TreeView tree;
  const float* half_sums;
  const ShortTree* short_tree;  ///< may be null
  SearchSpec spec;
  const Matrix* pixels;
  const Found* found;
  const math::VoteRule* vote = nullptr;  ///< if only its winner is wanted
  /// For a vote, by `math::NodeRef`: the class of all samples there, or none.
  const std::uint16_t* sole_classes = nullptr;
};

/// Minus half the sum of each slot's features, with which Manhattan distances are screened.
Buffer<float> half_sums_of(const math::TreeView& tree);

/// Searches for `entries`, one vector register of them at a time, with the best instruction set of this CPU.
void walk_packets(const PacketJob& job, std::span<const PacketEntry> entries);

}  // namespace geo::cpu
