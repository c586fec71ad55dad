#pragma once

#include <cmath>
#include <memory>
#include <span>
#include <string>

#include "geo/core/grid.hpp"
#include "geo/maps/census.hpp"

namespace geo::io {

/// The WKT of a CRS as users type it (EPSG:32633, a PROJ string, WKT); a `UsageError` if it is none.
std::string parse_crs(const std::string& text);

/// "WGS 84 / UTM zone 12N (EPSG:32612)", or "no CRS".
std::string crs_name(const std::string& wkt);

bool is_same_crs(const std::string& wkt, const std::string& other);

/// 360 for a CRS in degrees, and 0 for one that is not geographic.
double full_turn(const std::string& wkt);

/// Of a degree it is that along the equator. It is 1 without a CRS.
double metres_per_unit(const std::string& wkt);

struct Extent {
  Point low{HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL};

  /// Points that are not finite are passed over.
  void add(Point point);
  bool empty() const { return low.x > high.x; }
  Extent grown(double margin) const { return {{low.x - margin, low.y - margin}, {high.x + margin, high.y + margin}}; }
  bool holds(Point p) const { return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y; }
};

/// In map coordinates.
Extent extent_of(const Grid& grid);
std::string describe_extent(const Extent& extent, const std::string& wkt);
std::string describe_extent(const Grid& grid);

/// From the pixel coordinates of one grid to those of another, through their CRSs if both have one.
/// Map coordinates are the pixels of a grid with the identity transform and no size. Longitudes are wrapped onto a grid
/// that has a size.
class PixelTransform {
 public:
  PixelTransform(const Grid& from, const Grid& to);
  ~PixelTransform();

  /// Whether it is one affine function.
  bool affine() const;

  /// Points that have no image become NaN. Any thread may call this.
  void apply(std::span<Point> points) const;

  /// The side of a square as large as the image of the pixel at `corner`.
  double pixel_side(Point corner) const;

 private:
  struct Steps;
  std::unique_ptr<Steps> steps_;
};

/// Map areas in a projection that keeps them to within 0.5% here, else areas on the ellipsoid.
PixelAreas pixel_areas(const Grid& grid);

/// The way on the ground from a pixel's centre to its neighbours', in metres along two axes at right angles.
struct PixelSteps {
  Point across;
  Point down;
};

/// Those steps anywhere on a grid that has a transform and a CRS. They are the map's if those are within 0.5% of the
/// truth throughout. An equal-area grid may be far from that, both in length and in angle.
class GroundSteps {
 public:
  explicit GroundSteps(const Grid& grid);
  ~GroundSteps();

  /// The steps are taken to be the same within each cell of this size.
  Size cell() const { return cell_; }
  /// Any thread may call this.
  PixelSteps in_cell(int across, int down) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
  Size cell_;
};

/// What a scale bar and a north arrow show, at the centre of a grid.
struct Bearings {
  Point pixel_metres;          ///< on the ground, along a row and along a column
  std::optional<Point> north;  ///< true north, as a step in pixels
  bool scale_varies = false;   ///< by more than a twentieth, over the grid
};

/// None if the grid has no transform or no CRS.
std::optional<Bearings> bearings_of(const Grid& grid);

}  // namespace geo::io
