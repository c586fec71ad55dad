#pragma once

#include <map>

#include "geo/core/labels.hpp"
#include "geo/pipeline/thumbnail.hpp"

namespace geo {

/// Where a map and its reference agree, at the scale of a thumbnail. Each cell shows its first compared pixel, so
/// that small polygons do not vanish.
class DisagreementMap {
 public:
  static constexpr Colour agree = 0x9ec9e2;
  static constexpr Colour disagree = 0xc2340e;
  static constexpr Colour unchecked = 0xececec;

  explicit DisagreementMap(const Thumbnail& map) : step_(map.step()), size_(map.size()), cells_(map.ids().size()) {}

  void add(const Tile& reference, const Tile& map);
  void add(const LabelPoint& point, ClassId mapped) { points_.emplace_back(point, mapped); }

  /// `matches` turns the reference's classes into the map's.
  Picture paint(const Thumbnail& map, const std::map<ClassId, LandClass>& matches) const;

 private:
  int step_;
  Size size_;
  std::vector<std::optional<std::pair<ClassId, ClassId>>> cells_;
  std::vector<std::pair<LabelPoint, ClassId>> points_;
};

}  // namespace geo
