// Moving features from their own coordinates onto a grid.

#include <cmath>
#include <utility>

#include "geo/core/cancel.hpp"
#include "geo/io/vector/clipping.hpp"
#include "geo/io/vector/features.hpp"

namespace geo::io {
namespace {

template <class Table, class Visit>
void for_each_path(Table& table, Visit visit) {
  for (auto& feature : table.features) {
    for (auto& shape : feature.shapes) std::ranges::for_each(shape.paths, visit);
  }
}

bool is_finite(const Shape& shape) {
  const auto finite = [](Point point) { return std::isfinite(point.x) && std::isfinite(point.y); };
  return std::ranges::all_of(shape.paths, [&](const auto& path) { return std::ranges::all_of(path, finite); });
}

/// A box in `crs` round the grid, with a margin.
Extent box_round(const Grid& grid, const std::string& crs, double turn) {
  constexpr int steps = 16;
  std::vector<Point> points{{grid.width / 2.0, grid.height / 2.0}};
  for (int y = 0; y <= steps; ++y) {
    for (int x = 0; x <= steps; ++x) points.push_back({1.0 * x * grid.width / steps, 1.0 * y * grid.height / steps});
  }
  PixelTransform(grid, {.transform = Affine{}, .crs = crs}).apply(points);
  Extent box;
  for (Point point : points) {
    if (turn > 0 && std::isfinite(points[0].x)) point.x -= turn * std::round((point.x - points[0].x) / turn);
    box.add(point);
  }
  if (!box.empty()) box = box.grown((box.high.x - box.low.x + box.high.y - box.low.y) / steps);
  if (turn > 0)
    std::tie(box.low.y, box.high.y) = std::pair(std::max(box.low.y, -turn / 4), std::min(box.high.y, turn / 4));
  return box;
}

/// Takes shapes from their CRS to the pixels of a grid.
class ShapeMover {
 public:
  ShapeMover(const std::string& crs, const Grid& grid)
      : to_map_({.transform = Affine{}, .crs = crs}, {.transform = Affine{}, .crs = grid.crs}),
        to_pixels_({}, grid),
        own_turn_(full_turn(crs)),
        grid_turn_(full_turn(grid.crs)),
        grid_box_(extent_of(grid)) {
    if (!to_map_.affine()) own_box_ = box_round(grid, crs, own_turn_);
  }

  /// Appends what becomes of the shape. False if it may touch the grid, but cannot be moved there.
  bool move(Shape shape, std::vector<Shape>& moved) const {
    if (!is_finite(shape)) return shape.kind == Shape::Kind::point;  // which is how some formats store an empty one
    for (Shape& part : wrapped(std::move(shape), own_box_, own_turn_)) {
      for (Shape& mapped : reproject(std::move(part))) {
        if (!is_finite(mapped)) return false;
        for (Shape& placed : wrapped(std::move(mapped), grid_box_, grid_turn_))
          moved.push_back(transformed(std::move(placed), to_pixels_));
      }
    }
    return true;
  }

 private:
  static Shape transformed(Shape shape, const PixelTransform& transform) {
    for (std::vector<Point>& path : shape.paths) transform.apply(path);
    return shape;
  }

  static std::vector<Shape> wrapped(Shape shape, const Extent& box, double turn) {
    return turn > 0 && !box.empty() ? wrap(std::move(shape), box, turn) : std::vector{std::move(shape)};
  }

  /// Far from where a projection is meant for, vertices have no image or a false one. Such a shape is clipped first.
  std::vector<Shape> reproject(Shape shape) const {
    constexpr double far_metres = 1e6;
    constexpr double far_share_of_turn = 1.0 / 36;
    if (own_box_.empty()) return {transformed(std::move(shape), to_map_)};
    const Extent near = own_box_.grown(own_turn_ > 0 ? own_turn_ * far_share_of_turn : far_metres);
    if (const Extent extent = extent_of(shape); near.holds(extent.low) && near.holds(extent.high)) {
      if (Shape whole = transformed(shape, to_map_); is_finite(whole)) return {std::move(whole)};
    }
    std::vector<Shape> parts = clip(shape, own_box_);
    for (Shape& part : parts) part = transformed(std::move(part), to_map_);
    return parts;
  }

  PixelTransform to_map_;
  PixelTransform to_pixels_;
  double own_turn_;
  double grid_turn_;
  Extent grid_box_;
  Extent own_box_;  // the grid's, in the shapes' CRS; empty if that is the same
};

}  // namespace

Extent FeatureTable::extent() const {
  Extent extent;
  for_each_path(*this, [&](const std::vector<Point>& path) {
    for (const Point point : path) extent.add(point);
  });
  return extent;
}

void FeatureTable::move_onto(const RasterInfo& target, Warnings& warnings) {
  if (!target.grid.georeferenced()) {
    warnings.add("{} has no georeferencing; the coordinates in {} are taken as columns and rows", target.name, name);
    // QGIS shows such an image below the x axis, and so gives negative rows.
    if (extent().high.y > 0) return;
    return for_each_path(*this, [](std::vector<Point>& path) {
      for (Point& point : path) point.y = -point.y;
    });
  }
  if (crs.empty() && crs_expected && !target.grid.crs.empty()) {
    warnings.add("{} has no CRS; it is taken to be in {}", name, crs_name(target.grid.crs));
  }
  const ShapeMover mover(crs, target.grid);
  for (std::size_t index = 0; index < features.size(); ++index) {
    throw_if_cancelled();
    for (Shape& shape : std::exchange(features[index].shapes, {})) {
      if (mover.move(std::move(shape), features[index].shapes)) continue;
      throw InputError("feature {} of {} cannot be reprojected from {} to {}; mend its vertices, or its CRS", index + 1,
                       name, crs_name(crs), crs_name(target.grid.crs));
    }
  }
}

}  // namespace geo::io
