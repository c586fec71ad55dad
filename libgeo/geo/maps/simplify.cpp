// The method of Douglas and Peucker (1973), on each border once. After Saalfeld (1999), a short cut is taken only if
// it leaves every other corner of the map on its own side, and then no two borders can cross.

#include "geo/maps/simplify.hpp"

#include <cmath>

#include "geo/core/parallel.hpp"
#include "geo/maps/borders.hpp"

namespace geo {
namespace {

/// Twice the area of the triangle, with a sign for the side of the line that `corner` is on.
std::int64_t side_of(Corner from, Corner to, Corner corner) {
  return std::int64_t{to.col - from.col} * (corner.row - from.row) -
         std::int64_t{to.row - from.row} * (corner.col - from.col);
}

double squared_distance(Corner from, Corner to, Corner corner) {
  const auto dot = [&](Corner a, Corner b) {
    return 1.0 * (a.col - from.col) * (b.col - from.col) + 1.0 * (a.row - from.row) * (b.row - from.row);
  };
  if (dot(corner, to) <= 0) return dot(corner, corner);
  if (dot(corner, to) >= dot(to, to)) return std::pow(corner.col - to.col, 2) + std::pow(corner.row - to.row, 2);
  return std::pow(side_of(from, to, corner), 2) / dot(to, to);
}

/// Whether `corner` lies between a path and the straight line that joins its ends.
bool is_enclosed(std::span<const Corner> path, Corner corner) {
  bool is_inside = false;
  for (std::size_t at = 0; at < path.size(); ++at) {
    const Corner from = path[at];
    const Corner to = path[(at + 1) % path.size()];
    const bool crosses_row = (from.row > corner.row) != (to.row > corner.row);
    if (crosses_row && (side_of(from, to, corner) > 0) == (to.row > from.row)) is_inside = !is_inside;
  }
  return is_inside;
}

/// All the corners of the borders, as they were.
class Obstacles {
 public:
  explicit Obstacles(const std::vector<Borders::Border>& borders) {
    for (const Borders::Border& border : borders) {
      for (const Corner& corner : border.corners) all_.push_back(&corner);
    }
    std::ranges::sort(all_, {}, place_of);
  }

  /// Whether the straight line in place of `path`, which is within `reach` of it, would touch or pass one.
  bool bar_short_cut(std::span<const Corner> path, double reach) const {
    const Corner from = path.front();
    const Corner to = path.back();
    const auto is_in_the_way = [&](const Corner* corner) {
      const bool is_of_path = !std::less()(corner, &path.front()) && !std::less()(&path.back(), corner);
      if (is_of_path || *corner == from || *corner == to) return false;
      return squared_distance(from, to, *corner) == 0 || is_enclosed(path, *corner);
    };
    const auto [top, bottom] = std::ranges::minmax(path, {}, &Corner::row);
    for (int row = top.row; row <= bottom.row; ++row) {
      const auto [left, right] = columns_near(from, to, row, reach);
      const auto first = std::ranges::lower_bound(all_, Corner{row, left}, {}, place_of);
      for (auto near = first; near != all_.end() && **near <= Corner{row, right}; ++near) {
        if (is_in_the_way(*near)) return true;
      }
    }
    return false;
  }

 private:
  static Corner place_of(const Corner* corner) { return *corner; }

  /// They hold all of a row that is within `reach` of the line.
  static std::pair<int, int> columns_near(Corner from, Corner to, int row, double reach) {
    const auto column_at = [&](double line, double if_level) {
      const double share = from.row == to.row ? if_level : (line - from.row) / (to.row - from.row);
      return from.col + std::clamp(share, 0.0, 1.0) * (to.col - from.col);
    };
    const auto [left, right] = std::minmax({column_at(row - reach, 0), column_at(row + reach, 1)});
    return {static_cast<int>(std::floor(left - reach)), static_cast<int>(std::ceil(right + reach))};
  }

  std::vector<const Corner*> all_;
};

std::vector<Corner> simplified(std::span<const Corner> corners, double tolerance, const Obstacles& obstacles) {
  std::vector<Corner> kept{corners[0]};
  for (std::vector<std::span<const Corner>> paths{corners}; !paths.empty();) {
    const std::span<const Corner> path = paths.back();
    paths.pop_back();
    const auto distance_of = [&](Corner corner) { return squared_distance(path.front(), path.back(), corner); };
    const std::span<const Corner> between = path.subspan(1, path.size() - 2);
    const auto farthest = std::ranges::max_element(between, {}, distance_of);
    const double reach = between.empty() ? 0 : std::sqrt(distance_of(*farthest));
    if (between.empty() || (reach < tolerance && !obstacles.bar_short_cut(path, reach))) {
      kept.push_back(path.back());
      continue;
    }
    const std::size_t split = 1 + (farthest - between.begin());
    paths.push_back(path.subspan(split));
    paths.push_back(path.first(split + 1));
  }
  return kept;
}

}  // namespace

void simplify_patches(std::span<Patch> patches, Size map, double tolerance) {
  constexpr std::size_t borders_per_task = 256;
  Borders outlines(patches, map);
  std::vector<Borders::Border>& borders = outlines.borders;
  const Obstacles obstacles(borders);
  std::vector<std::vector<Corner>> results(borders.size());
  parallel_ranges(borders.size(), borders_per_task, [&](std::size_t begin, std::size_t end) {
    // A ring cannot shrink to a line while its borders move by less than its area ÷ its length.
    for (std::size_t at = begin; at < end; ++at)
      results[at] = simplified(borders[at].corners, std::min(tolerance, borders[at].thinnest), obstacles);
  });
  for (std::size_t at = 0; at < borders.size(); ++at) borders[at].corners = std::move(results[at]);
  outlines.rewrite_rings(patches);
}

std::size_t bytes_to_simplify(const Patch& patch) {
  constexpr std::size_t bytes_per_corner = 120;
  std::size_t bytes = 2 * sizeof patch;
  for (const std::vector<Point>& ring : patch.rings) bytes += ring.size() * bytes_per_corner;
  return bytes;
}

}  // namespace geo
