#include "geo/maps/borders.hpp"

#include <bit>
#include <map>

#include "geo/core/cancel.hpp"

namespace geo {
namespace {

Corner corner_at(Point point) { return {static_cast<int>(point.y), static_cast<int>(point.x)}; }
Corner transposed(Corner corner) { return {corner.col, corner.row}; }

/// A bit for each of the four directions.
unsigned direction_of(Corner from, Corner to) {
  if (from.row == to.row) return to.col > from.col ? 1 : 2;
  return to.row > from.row ? 4 : 8;
}

template <class Visit>
void for_each_ring(std::span<const Patch> patches, Visit visit) {
  for (const Patch& patch : patches) {
    throw_if_cancelled();
    for (const std::vector<Point>& ring : patch.rings) visit(ring);
  }
}

/// Every corner at which some ring turns.
class Turns {
 public:
  explicit Turns(std::span<const Patch> patches) {
    for_each_ring(patches, [&](const std::vector<Point>& ring) {
      std::ranges::transform(ring, std::back_inserter(by_row_), corner_at);
    });
    std::ranges::sort(by_row_);
    by_row_.erase(std::unique(by_row_.begin(), by_row_.end()), by_row_.end());
    std::ranges::transform(by_row_, std::back_inserter(by_col_), transposed);
    std::ranges::sort(by_col_);
  }

  std::size_t count() const { return by_row_.size(); }
  std::size_t index_of(Corner corner) const { return std::ranges::lower_bound(by_row_, corner) - by_row_.begin(); }

  /// The ring's own corners, with those of other rings that lie on its sides.
  std::vector<Corner> along(const std::vector<Point>& ring) const {
    std::vector<Corner> corners;
    for (std::size_t side = 0; side < ring.size(); ++side) {
      const Corner from = corner_at(ring[side]);
      const Corner to = corner_at(ring[(side + 1) % ring.size()]);
      const bool is_level = from.row == to.row;
      const auto flipped = [&](Corner corner) { return is_level ? corner : transposed(corner); };
      const std::ptrdiff_t step = from < to ? 1 : -1;
      for (auto at = std::ranges::lower_bound(is_level ? by_row_ : by_col_, flipped(from)); *at != flipped(to);
           at += step)
        corners.push_back(flipped(*at));
    }
    return corners;
  }

 private:
  std::vector<Corner> by_row_;
  std::vector<Corner> by_col_;  // transposed
};

/// For each of the turns, whether three or four borders meet there.
std::vector<bool> find_junctions(std::span<const Patch> patches, const Turns& turns, Size map) {
  std::vector<std::uint8_t> directions(turns.count());
  for_each_ring(patches, [&](const std::vector<Point>& ring) {
    const std::vector<Corner> corners = turns.along(ring);
    for (std::size_t at = 0; at < corners.size(); ++at) {
      const Corner corner = corners[at];
      const Corner next = corners[(at + 1) % corners.size()];
      const Corner previous = corners[(at + corners.size() - 1) % corners.size()];
      const bool is_of_map = corner.row % map.height == 0 && corner.col % map.width == 0;
      directions[turns.index_of(corner)] |=
          is_of_map ? 15 : direction_of(corner, next) | direction_of(corner, previous);
    }
  });
  std::vector<bool> junctions(directions.size());
  for (std::size_t at = 0; at < junctions.size(); ++at) junctions[at] = std::popcount(directions[at]) > 2;
  return junctions;
}

double area_per_length(const std::vector<Point>& ring) {
  double area = 0;
  double length = 0;
  for (std::size_t side = 0; side < ring.size(); ++side) {
    const Point from = ring[side];
    const Point to = ring[(side + 1) % ring.size()];
    area += from.x * (to.y - from.y);
    length += std::abs(to.x - from.x) + std::abs(to.y - from.y);
  }
  return std::abs(area) / length;
}

}  // namespace

Borders::Borders(std::span<const Patch> patches, Size map) {
  const Turns turns(patches);
  const std::vector<bool> junctions = find_junctions(patches, turns, map);
  const auto is_junction = [&](Corner corner) { return junctions[turns.index_of(corner)]; };

  // A border that one of its two rings has met, by the first two corners that the other will meet.
  std::map<std::pair<Corner, Corner>, std::size_t> awaited;
  const auto leg_along = [&](std::vector<Corner> corners, double thickness) -> Leg {
    if (const auto known = awaited.extract({corners[0], corners[1]})) {
      double& thinnest = borders[known.mapped()].thinnest;
      thinnest = std::min(thinnest, thickness);
      return {known.mapped(), true};
    }
    awaited[{corners.rbegin()[0], corners.rbegin()[1]}] = borders.size();
    borders.push_back({std::move(corners), thickness});
    return {borders.size() - 1, false};
  };

  for_each_ring(patches, [&](const std::vector<Point>& ring) {
    std::vector<Corner> corners = turns.along(ring);
    const auto junction = std::ranges::find_if(corners, is_junction);
    const auto start = junction != corners.end() ? junction : std::ranges::min_element(corners);
    std::rotate(corners.begin(), start, corners.end());
    corners.push_back(corners[0]);
    const double thickness = area_per_length(ring);
    std::vector<Leg>& legs = rings.emplace_back();
    for (auto first = corners.begin(); first + 1 != corners.end();) {
      const auto last = std::find_if(first + 1, corners.end() - 1, is_junction);
      legs.push_back(leg_along({first, last + 1}, thickness));
      first = last;
    }
  });
}

void Borders::rewrite_rings(std::span<Patch> patches) const {
  auto legs = rings.begin();
  for (Patch& patch : patches) {
    for (std::vector<Point>& ring : patch.rings) {
      ring.clear();
      for (const Leg& leg : *legs++) {
        const std::vector<Corner>& corners = borders[leg.border].corners;
        for (std::size_t at = 0; at + 1 < corners.size(); ++at) {
          const Corner corner = corners[leg.is_reversed ? corners.size() - 1 - at : at];
          ring.push_back({1.0 * corner.col, 1.0 * corner.row});
        }
      }
    }
  }
}

}  // namespace geo
