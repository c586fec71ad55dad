#pragma once

// Which samples must not test each other, beyond those of one feature.

#include "geo/samples/dataset.hpp"

namespace geo {

/// Items that are joined pair by pair.
class JoinedItems {
 public:
  explicit JoinedItems(std::size_t count);

  void join(int first, int second) { leaders_[leader_of(first)] = leader_of(second); }
  /// The same item for all that have been joined.
  int leader_of(int item);

 private:
  std::vector<int> leaders_;
};

/// Features of one name are a group, and one without a name stands alone. `names` has each feature's.
SampleGroups group_by_name(std::span<const Origin> origins, std::span<const std::string> names);

/// Features that have samples of the same pixel, as in different seasons, are a group.
SampleGroups group_by_shared_pixels(std::span<const Origin> origins);

/// Plots that lie in one cluster are a group, if there are clusters: if clearly more plots have a close neighbour than
/// would by chance. Otherwise only those of one pixel are.
SampleGroups group_nearby_plots(std::span<const Origin> origins);

}  // namespace geo
