#pragma once

#include <optional>

#include "geo/core/tile.hpp"

namespace geo {

/// How much of a scene its cloud mask hides. What lies beyond the swath, or outside the user's mask, counts for
/// neither.
struct CloudCount {
  std::uint64_t clear = 0;
  std::uint64_t cloud = 0;

  void add(const Tile& tile);
  /// None if no mask has said anything.
  std::optional<double> share() const;
};

}  // namespace geo
