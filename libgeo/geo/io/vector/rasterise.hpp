#pragma once

#include <algorithm>
#include <compare>
#include <vector>

#include "geo/core/grid.hpp"

namespace geo::io {

struct Shape {
  enum class Kind { point, line, polygon };

  Kind kind = Kind::point;
  std::vector<std::vector<Point>> paths;  ///< a polygon's rings; else one path
};

/// Pixels [begin, end) of a row.
struct Run {
  int row = 0;
  int begin = 0;
  int end = 0;
  int owner = 0;

  auto operator<=>(const Run&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Appends the pixels of `grid` that a shape in pixel coordinates labels: those whose centres a polygon holds,
/// those that a line passes through, or the one that holds a point. A centre or point on an edge goes to what lies
/// right of or below it. Unlike painting into an image, this costs only as much as the shape has rows.
void rasterise(const Shape& shape, const Window& grid, int owner, std::vector<Run>& runs);

/// Calls `visit(offset in the window, length, owner)` for the part of each of the sorted runs that is in `window`.
template <class Visit>
void for_each_run(const std::vector<Run>& runs, const Window& window, Visit visit) {
  auto run = std::ranges::lower_bound(runs, window.row, {}, &Run::row);
  for (; run != runs.end() && run->row < window.end_row(); ++run) {
    const int begin = std::max(run->begin, window.col);
    const int end = std::min(run->end, window.end_col());
    if (begin < end) visit(window.offset(begin, run->row), end - begin, run->owner);
  }
}

}  // namespace geo::io
