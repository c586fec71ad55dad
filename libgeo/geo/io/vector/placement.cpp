// Moving features from their own coordinates onto a grid.

#include "geo/core/cancel.hpp"
#include "geo/io/vector/features.hpp"

namespace geo::io {
namespace {

template <class Table, class Visit>
void for_each_path(Table& table, Visit visit) {
  for (auto& feature : table.features) {
    for (auto& shape : feature.shapes) std::ranges::for_each(shape.paths, visit);
  }
}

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
  const PixelTransform transform({.transform = Affine{}, .crs = crs}, target.grid);
  for_each_path(*this, [&](std::vector<Point>& path) {
    throw_if_cancelled();
    transform.apply(path);
  });
}

}  // namespace geo::io
