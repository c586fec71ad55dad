#include "geo/io/vector/clipping.hpp"

#include <cmath>

namespace geo::io {
namespace {

using Path = std::vector<Point>;

constexpr double steps_across_box = 256;
/// An edge that spans more of a full turn than this, but not all of it, goes the short way round.
constexpr double longest_edge = 340.0 / 360;

Point between(Point a, Point b, double share) { return {a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share}; }

/// Sutherland and Hodgman's step: what lies beyond one side of a box is replaced by a stretch of that side.
template <class Depth>
Path cut_off(const Path& path, bool is_ring, Depth depth) {
  Path kept;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const Point a = path[i];
    const Point b = i + 1 < path.size() ? path[i + 1] : is_ring ? path[0] : a;
    if (depth(a) >= 0) kept.push_back(a);
    if ((depth(a) >= 0) != (depth(b) >= 0)) kept.push_back(between(a, b, depth(a) / (depth(a) - depth(b))));
  }
  if (is_ring && !kept.empty()) kept.push_back(kept[0]);
  return kept;
}

Path clip_path(Path path, bool is_ring, const Extent& box) {
  path = cut_off(path, is_ring, [&](Point p) { return p.x - box.low.x; });
  path = cut_off(path, is_ring, [&](Point p) { return box.high.x - p.x; });
  path = cut_off(path, is_ring, [&](Point p) { return p.y - box.low.y; });
  path = cut_off(path, is_ring, [&](Point p) { return box.high.y - p.y; });
  const double step = std::hypot(box.high.x - box.low.x, box.high.y - box.low.y) / steps_across_box;
  Path dense;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const Point next = path[std::min(i + 1, path.size() - 1)];
    const int steps = 1 + static_cast<int>(std::hypot(next.x - path[i].x, next.y - path[i].y) / step);
    for (int part = 0; part < steps; ++part) dense.push_back(between(path[i], next, 1.0 * part / steps));
  }
  return dense;
}

void unwrap(Path& path, double turn) {
  double shift = 0;
  Path joined = path;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const double jump = path[i].x - path[i - 1].x;
    if (std::abs(jump) > longest_edge * turn && std::abs(jump) < turn) shift -= std::copysign(turn, jump);
    joined[i].x += shift;
  }
  if (shift == 0 || path.front() != path.back()) path = joined;  // a ring round a pole would not close
}

}  // namespace

Extent extent_of(const Shape& shape) {
  Extent extent;
  for (const Path& path : shape.paths) {
    for (const Point point : path) extent.add(point);
  }
  return extent;
}

std::vector<Shape> clip(const Shape& shape, const Extent& box) {
  std::vector<Shape> parts;
  for (const Path& path : shape.paths) {
    if (shape.kind == Shape::Kind::polygon) {
      if (parts.empty()) parts.push_back({shape.kind});
      parts[0].paths.push_back(clip_path(path, true, box));
      continue;
    }
    for (std::size_t i = 0; i < path.size(); ++i)
      parts.push_back({shape.kind, {clip_path({path[i], path[std::min(i + 1, path.size() - 1)]}, false, box)}});
  }
  return parts;
}

std::vector<Shape> wrap(Shape shape, const Extent& box, double turn) {
  for (Path& path : shape.paths) {
    unwrap(path, turn);
    // A hole may begin on the other side of the seam than its outline.
    const Extent outline = extent_of(Shape{shape.kind, {shape.paths[0]}});
    if (path.empty() || (path[0].x >= outline.low.x && path[0].x <= outline.high.x)) continue;
    const double shift = turn * std::round(((outline.low.x + outline.high.x) / 2 - path[0].x) / turn);
    for (Point& point : path) point.x += shift;
  }
  const Extent extent = extent_of(shape);
  std::vector<Shape> copies;
  for (const double shift : {0.0, -turn, turn}) {
    if (extent.high.x + shift < box.low.x || extent.low.x + shift > box.high.x) continue;
    for (Path& path : copies.emplace_back(shape).paths) {
      for (Point& point : path) point.x += shift;
    }
    if (shape.kind == Shape::Kind::point) break;
  }
  if (copies.empty()) copies.push_back(std::move(shape));
  return copies;
}

}  // namespace geo::io
