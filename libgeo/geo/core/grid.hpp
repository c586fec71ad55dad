#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "geo/core/window.hpp"

namespace geo {

struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

/// GDAL's geotransform: from (column, row), counted from the top left corner, to map coordinates.
struct Affine {
  std::array<double, 6> terms{0, 1, 0, 0, 0, 1};

  Point operator()(Point p) const {
    return {terms[0] + p.x * terms[1] + p.y * terms[2], terms[3] + p.x * terms[4] + p.y * terms[5]};
  }
  double determinant() const { return terms[1] * terms[5] - terms[2] * terms[4]; }
  Point inverse(Point p) const {
    const double x = p.x - terms[0];
    const double y = p.y - terms[3];
    return {(x * terms[5] - y * terms[2]) / determinant(), (y * terms[1] - x * terms[4]) / determinant()};
  }
  bool operator==(const Affine&) const = default;
};

struct ControlPoint {
  std::string id;
  Point pixel;
  Point map;
  double height = 0;

  bool operator==(const ControlPoint&) const = default;
};

/// Rational polynomial coefficients, which place a scene that is not yet orthorectified. They are only passed on.
struct Rpc {
  Point offset;  ///< in pixels, from the centre of the first
  Point scale;
  std::vector<std::string> other_items;  ///< as NAME=VALUE
};

/// The size of a raster and its place on the Earth.
struct Grid {
  int width = 0;
  int height = 0;
  std::optional<Affine> transform;
  std::vector<ControlPoint> control_points;  ///< only without a transform
  std::string crs;                           ///< WKT; empty if unknown
  bool pixel_is_point = false;
  std::optional<Rpc> rpc;

  Window window() const { return {0, 0, width, height}; }
  Size size() const { return {width, height}; }
  bool georeferenced() const { return transform || !control_points.empty(); }

  /// The grid of a part of this one.
  Grid crop(const Window& part) const;
  /// The grid of `size` whose first pixel begins at `corner` of this one, and whose pixels are `step` of these.
  Grid resample(Size size, Point corner, Point step) const;
};

}  // namespace geo
