#pragma once

#include <span>

#include "geo/maps/patches.hpp"

namespace geo {

/// A corner of a pixel.
struct Corner {
  int row = 0;
  int col = 0;

  auto operator<=>(const Corner&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// The rings of a map's patches, as borders that run from one junction to the next. Two neighbours share theirs, so
/// they still meet if a border is changed.
struct Borders {
  struct Border {
    std::vector<Corner> corners;  ///< with both ends, which are the same if it has no junction
    double thinnest;              ///< the least area ÷ length of the rings that it is a part of
  };
  struct Leg {
    std::size_t border;
    bool is_reversed;
  };

  std::vector<Border> borders;
  std::vector<std::vector<Leg>> rings;  ///< those of all the patches, in turn

  /// The corners of `map` count as junctions.
  Borders(std::span<const Patch> patches, Size map);

  void rewrite_rings(std::span<Patch> patches) const;
};

}  // namespace geo
