#include "geo/io/vector/rasterise.hpp"

#include <cmath>

#include "geo/io/raster/grid_map.hpp"

namespace geo::io {
namespace {

int clamped(double whole, int low, int high) { return static_cast<int>(std::clamp<double>(whole, low, high)); }

/// The first pixel whose centre is at or after `position`.
int first_centre(double position, int begin, int end) {
  return clamped(std::ceil(position - 0.5 - edge_tolerance), begin, end);
}

/// The pixel that holds `position`; just outside [begin, end) if it is beyond them.
int holder(double position, int begin, int end) {
  return clamped(std::floor(position + edge_tolerance), begin - 1, end);
}

/// Where the segment from `a` down to `b` is at height `y`.
double x_at(Point a, Point b, double y) { return a.x + (b.x - a.x) * std::clamp((y - a.y) / (b.y - a.y), 0.0, 1.0); }

/// By the even-odd rule, which also serves holes and bow-ties.
void fill_polygon(const Shape& shape, const Window& grid, int owner, std::vector<Run>& runs) {
  std::vector<std::pair<int, int>> crossings;
  for (const std::vector<Point>& ring : shape.paths) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      Point a = ring[i];
      Point b = ring[(i + 1) % ring.size()];
      if (a.y > b.y) std::swap(a, b);
      const int end = first_centre(b.y, grid.row, grid.end_row());
      for (int row = first_centre(a.y, grid.row, grid.end_row()); row < end; ++row)
        crossings.emplace_back(row, first_centre(x_at(a, b, row + 0.5), grid.col, grid.end_col()));
    }
  }
  std::ranges::sort(crossings);
  for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
    const Run run{crossings[i].first, crossings[i].second, crossings[i + 1].second, owner};
    if (run.begin < run.end) runs.push_back(run);
  }
}

void trace_segment(Point a, Point b, const Window& grid, int owner, std::vector<Run>& runs) {
  if (a.y > b.y) std::swap(a, b);
  const int first = holder(a.y, grid.row, grid.end_row());
  const int last = holder(b.y, grid.row, grid.end_row());
  for (int row = std::max(first, grid.row); row <= std::min(last, grid.end_row() - 1); ++row) {
    // It leaves a row just above the edge, so a line through a corner does not take the pixel beside it.
    const int from = holder(row == first ? a.x : x_at(a, b, row + 4 * edge_tolerance), grid.col, grid.end_col());
    const int to = holder(row == last ? b.x : x_at(a, b, row + 1 - 4 * edge_tolerance), grid.col, grid.end_col());
    const Run run{row, std::max(std::min(from, to), grid.col), std::min(std::max(from, to) + 1, grid.end_col()), owner};
    if (run.begin < run.end) runs.push_back(run);
  }
}

}  // namespace

void rasterise(const Shape& shape, const Window& grid, int owner, std::vector<Run>& runs) {
  for (const std::vector<Point>& path : shape.paths) {
    if (std::ranges::any_of(path, [](Point p) { return !(std::abs(p.x) < 1e15 && std::abs(p.y) < 1e15); })) return;
  }
  if (shape.kind == Shape::Kind::polygon) return fill_polygon(shape, grid, owner, runs);
  for (const std::vector<Point>& path : shape.paths) {
    if (path.size() == 1) trace_segment(path[0], path[0], grid, owner, runs);
    for (std::size_t i = 1; i < path.size(); ++i) trace_segment(path[i - 1], path[i], grid, owner, runs);
  }
}

}  // namespace geo::io
