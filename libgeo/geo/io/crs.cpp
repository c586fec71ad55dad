#include "geo/io/crs.hpp"

#include <gdal_alg.h>
#include <geodesic.h>
#include <ogr_srs_api.h>

#include <cmath>
#include <mutex>
#include <numbers>

#include "geo/core/error.hpp"
#include "geo/io/georeference.hpp"

namespace geo::io {
namespace {

using Reprojection = Handle<OGRCoordinateTransformationH, OCTDestroyCoordinateTransformation>;
using ControlFit = Handle<void*, GDALDestroyGCPTransformer>;

constexpr Point nowhere{NAN, NAN};
constexpr double most_distortion = 0.005;
/// Beyond this, areas are measured in square cells rather than row by row.
constexpr double most_variation_in_row = 0.001;
constexpr int cells_a_side = 128;
/// Beyond this latitude no one arrow shows north.
constexpr double nearly_polar = 89;

/// Between a grid's pixels and its map coordinates.
class Placement {
 public:
  explicit Placement(const Grid& grid) : affine_(grid.transform.value_or(Affine{})) {
    if (grid.transform || grid.control_points.empty()) return;
    const std::vector<GDAL_GCP> points = to_gdal(grid.control_points);
    fit_.reset(
        GDALCreateGCPTransformer(static_cast<int>(points.size()), points.data(), points.size() < 10 ? 1 : 2, FALSE));
    if (!fit_) throw InputError("a raster's control points are too few to place it; georeference it with gdalwarp");
  }

  bool affine() const { return !fit_; }

  Point move(Point point, bool to_pixels) const {
    if (!fit_) return to_pixels ? affine_.inverse(point) : affine_(point);
    double z = 0;
    int done = 0;
    GDALGCPTransform(fit_.get(), to_pixels ? TRUE : FALSE, 1, &point.x, &point.y, &z, &done);
    return done ? point : nowhere;
  }

 private:
  Affine affine_;
  ControlFit fit_;
};

/// Null if none is needed.
Reprojection reprojection_between(const std::string& from, const std::string& to) {
  if (from.empty() || to.empty() || is_same_crs(from, to)) return nullptr;
  if (Reprojection found{OCTNewCoordinateTransformation(to_srs(from).get(), to_srs(to).get())}) return found;
  throw InputError("PROJ knows no way from {} to {}; assign the right CRS to the file that has the wrong one",
                   crs_name(from), crs_name(to));
}

Point reproject(const Reprojection& reprojection, Point point) {
  int done = 0;
  OCTTransformEx(reprojection.get(), 1, &point.x, &point.y, nullptr, &done);
  return done ? point : nowhere;
}

/// Measures a grid on the ellipsoid of its CRS.
class Ground {
 public:
  /// It has a transform and a CRS.
  explicit Ground(const Grid& grid) : transform_(grid.transform.value()) {
    const GdalSettings quiet;
    const Srs srs = to_srs(grid.crs);
    is_geographic = OSRIsGeographic(srs.get());
    unit_metres = OSRGetLinearUnits(srs.get(), nullptr);
    if (!is_geographic && !OSRIsProjected(srs.get())) return;
    const Srs base(OSRCloneGeogCS(srs.get()));
    OSRSetAxisMappingStrategy(base.get(), OAMS_TRADITIONAL_GIS_ORDER);
    if (!is_geographic) to_angles_.reset(OCTNewCoordinateTransformation(srs.get(), base.get()));
    to_degrees_ = OSRGetAngularUnits(base.get(), nullptr) * 180 / std::numbers::pi;
    const double inverse_flattening = OSRGetInvFlattening(base.get(), nullptr);
    geod_init(&ellipsoid_, OSRGetSemiMajor(base.get(), nullptr), inverse_flattening == 0 ? 0 : 1 / inverse_flattening);
  }

  /// False for a local CRS, in which nothing below can be measured.
  bool is_known() const { return is_geographic || to_angles_; }

  /// Longitude and latitude.
  Point degrees(Point pixel) const {
    const Point point = to_angles_ ? reproject(to_angles_, transform_(pixel)) : transform_(pixel);
    return {point.x * to_degrees_, std::clamp(point.y * to_degrees_, -90.0, 90.0)};
  }

  /// Of a pixel with this centre.
  double area(double col, double row) const {
    double longitudes[4];
    double latitudes[4];
    for (int corner = 0; corner < 4; ++corner) {
      const Point point = degrees({col + (corner % 3 == 0 ? -0.5 : 0.5), row + (corner < 2 ? -0.5 : 0.5)});
      longitudes[corner] = point.x;
      latitudes[corner] = point.y;
    }
    double signed_area = 0;
    geod_polygonarea(&ellipsoid_, latitudes, longitudes, 4, &signed_area, nullptr);
    return std::abs(signed_area);
  }

  /// The metres east and north that a step of so many pixels goes, as it sets out.
  Point travel(Point pixel, Point step) const {
    constexpr double part = 0.01;
    const Point from = degrees(pixel);
    const Point to = degrees({pixel.x + part * step.x, pixel.y + part * step.y});
    double metres = 0;
    double azimuth = 0;
    geod_inverse(&ellipsoid_, from.y, from.x, to.y, to.x, &metres, &azimuth, nullptr);
    azimuth *= std::numbers::pi / 180;
    return {metres / part * std::sin(azimuth), metres / part * std::cos(azimuth)};
  }

  bool is_geographic = false;
  double unit_metres = 1;

 private:
  Affine transform_;
  Reprojection to_angles_;
  double to_degrees_ = 1;
  geod_geodesic ellipsoid_{};
};

}  // namespace

std::string parse_crs(const std::string& text) {
  const Srs srs(OSRNewSpatialReference(nullptr));
  const GdalErrors quiet;
  if (OSRSetFromUserInput(srs.get(), text.c_str()) != OGRERR_NONE) {
    throw UsageError("'{}' is not a CRS; write one such as EPSG:4326", text);
  }
  return to_wkt(srs.get());
}

std::string crs_name(const std::string& wkt) {
  if (wkt.empty()) return "no CRS";
  const Srs srs = to_srs(wkt);
  const std::string name = text_or_empty(OSRGetName(srs.get()));
  const char* code = OSRGetAuthorityCode(srs.get(), nullptr);
  return code ? fmt::format("{} ({}:{})", name, OSRGetAuthorityName(srs.get(), nullptr), code) : name;
}

bool is_same_crs(const std::string& wkt, const std::string& other) {
  return wkt == other || (!wkt.empty() && !other.empty() && OSRIsSame(to_srs(wkt).get(), to_srs(other).get()));
}

double full_turn(const std::string& wkt) {
  const Srs srs = wkt.empty() ? nullptr : to_srs(wkt);
  if (!srs || !OSRIsGeographic(srs.get())) return 0;
  return std::round(2e6 * std::numbers::pi / OSRGetAngularUnits(srs.get(), nullptr)) / 1e6;
}

double metres_per_unit(const std::string& wkt) {
  constexpr double equator_metres = 40'075'200;
  if (const double turn = full_turn(wkt); turn > 0) return equator_metres / turn;
  return wkt.empty() ? 1 : OSRGetLinearUnits(to_srs(wkt).get(), nullptr);
}

void Extent::add(Point point) {
  if (!std::isfinite(point.x) || !std::isfinite(point.y)) return;
  low = {std::min(low.x, point.x), std::min(low.y, point.y)};
  high = {std::max(high.x, point.x), std::max(high.y, point.y)};
}

std::string describe_extent(const Extent& extent, const std::string& wkt) {
  if (extent.empty()) return "nothing";
  return fmt::format("x {:.9g} to {:.9g}, y {:.9g} to {:.9g} in {}", extent.low.x, extent.high.x, extent.low.y,
                     extent.high.y, crs_name(wkt));
}

Extent extent_of(const Grid& grid) {
  Extent extent;
  for (const ControlPoint& point : grid.control_points) extent.add(point.map);
  if (!extent.empty()) return extent;
  for (const double col : {0, grid.width}) {
    for (const double row : {0, grid.height}) extent.add(grid.transform.value_or(Affine{})({col, row}));
  }
  return extent;
}

std::string describe_extent(const Grid& grid) { return describe_extent(extent_of(grid), grid.crs); }

struct PixelTransform::Steps {
  Placement from;
  Placement to;
  Reprojection reprojection;
  double turn = 0;  // unless it is 0, longitudes are wrapped to within half of it from `middle`
  double middle = 0;
  std::mutex mutex;  // PROJ's objects serve one thread at a time
};

PixelTransform::PixelTransform(const Grid& from, const Grid& to) : steps_(new Steps{Placement(from), Placement(to)}) {
  const GdalSettings quiet;
  steps_->reprojection = reprojection_between(from.crs, to.crs);
  if (to.width == 0) return;
  const double turn = full_turn(to.crs);
  const Extent source = extent_of(from);
  const Extent target = extent_of(to);
  steps_->middle = (target.low.x + target.high.x) / 2;
  // Grids that lie side by side stay one affine function apart, which is far quicker to read.
  const double reach = std::max(source.high.x - steps_->middle, steps_->middle - source.low.x);
  const double half_pixel = (source.high.x - source.low.x) / std::max(from.width, 1) / 2;
  if (steps_->reprojection || (from.width > 0 && reach - half_pixel > turn / 2)) steps_->turn = turn;
}

PixelTransform::~PixelTransform() = default;

bool PixelTransform::affine() const {
  return !steps_->reprojection && steps_->turn == 0 && steps_->from.affine() && steps_->to.affine();
}

void PixelTransform::apply(std::span<Point> points) const {
  std::unique_lock lock(steps_->mutex, std::defer_lock);
  std::optional<GdalSettings> quiet;  // about points that have no image
  if (steps_->reprojection) {
    lock.lock();
    quiet.emplace();
  }
  for (Point& point : points) {
    point = steps_->from.move(point, false);
    if (steps_->reprojection) point = reproject(steps_->reprojection, point);
    if (steps_->turn > 0) point.x -= steps_->turn * std::round((point.x - steps_->middle) / steps_->turn);
    point = steps_->to.move(point, true);
  }
}

double PixelTransform::pixel_side(Point corner) const {
  Point images[] = {corner, {corner.x + 1, corner.y}, {corner.x, corner.y + 1}};
  apply(images);
  return std::sqrt(std::abs((images[1].x - images[0].x) * (images[2].y - images[0].y) -
                            (images[2].x - images[0].x) * (images[1].y - images[0].y)));
}

PixelAreas pixel_areas(const Grid& grid) {
  if (!grid.transform || grid.crs.empty()) return {};
  const GdalSettings quiet;
  const Ground ground(grid);
  const double planar = std::abs(grid.transform->determinant()) * ground.unit_metres * ground.unit_metres;
  PixelAreas areas{grid.window(), {grid.width, 1}, std::vector(grid.height, planar)};
  if (!ground.is_known()) return areas;
  bool distorted = ground.is_geographic;
  bool varies_across = false;
  for (const double row : {0.5, grid.height / 2.0, grid.height - 0.5}) {
    const double middle = ground.area(grid.width / 2.0, row);
    for (const double area :
         {ground.area(0.5, row), ground.area(grid.width / 4.0, row), middle, ground.area(grid.width - 0.5, row)}) {
      distorted |= std::abs(area / planar - 1) > most_distortion;
      varies_across |= std::abs(area / middle - 1) > most_variation_in_row;
    }
  }
  if (!distorted) return areas;
  if (varies_across) areas.cell = {divide_up(grid.width, cells_a_side), divide_up(grid.height, cells_a_side)};
  areas.square_metres.clear();
  for (const Window& cell : cut(grid.window(), areas.cell)) {
    const double area = ground.area(cell.col + cell.width / 2.0, cell.row + cell.height / 2.0);
    if (!std::isfinite(area) && !varies_across) return {};
    areas.square_metres.push_back(std::isfinite(area) ? area : planar);  // a corner of the grid may be off the Earth
  }
  return areas;
}

struct GroundSteps::State {
  Grid grid;
  std::optional<PixelSteps> everywhere;
  Ground ground{grid};
  std::mutex mutex;  // PROJ's objects serve one thread at a time

  PixelSteps at(Point pixel) const { return {ground.travel(pixel, {1, 0}), ground.travel(pixel, {0, 1})}; }
};

GroundSteps::GroundSteps(const Grid& grid) : state_(new State{grid}), cell_(grid.size()) {
  const GdalSettings quiet;
  const auto& terms = grid.transform.value().terms;
  const double unit = state_->ground.unit_metres;
  const PixelSteps on_map{{terms[1] * unit, terms[4] * unit}, {terms[2] * unit, terms[5] * unit}};
  const auto lengths = [](const PixelSteps& steps) {
    const auto [across, down] = steps;
    return std::array{std::hypot(across.x, across.y), std::hypot(down.x, down.y),
                      std::hypot(across.x + down.x, across.y + down.y)};
  };
  const auto is_close = [](double one, double other) { return std::abs(one / other - 1) <= most_distortion; };
  bool is_true_to_scale = !state_->ground.is_geographic;
  for (const double row : {0.5, grid.height / 2.0, grid.height - 0.5}) {
    for (const double col : {0.5, grid.width / 2.0, grid.width - 0.5}) {
      if (state_->ground.is_known())
        is_true_to_scale &= std::ranges::equal(lengths(state_->at({col, row})), lengths(on_map), is_close);
    }
  }
  if (is_true_to_scale) {
    state_->everywhere = on_map;
    return;
  }
  constexpr int side = 16;
  const bool has_rows_of_latitude = state_->ground.is_geographic && terms[4] == 0;
  cell_ = has_rows_of_latitude ? Size{grid.width, 1} : Size{side, side};
}

GroundSteps::~GroundSteps() = default;

PixelSteps GroundSteps::in_cell(int across, int down) const {
  if (state_->everywhere) return *state_->everywhere;
  const GdalSettings quiet;
  const std::scoped_lock lock(state_->mutex);
  return state_->at({(across + 0.5) * cell_.width, (down + 0.5) * cell_.height});
}

std::optional<Bearings> bearings_of(const Grid& grid) {
  if (!grid.transform || grid.crs.empty()) return std::nullopt;
  const GdalSettings quiet;
  const Ground ground(grid);
  const auto length = [](Point step) { return std::hypot(step.x, step.y); };
  if (const auto& terms = grid.transform->terms; !ground.is_known())
    return Bearings{
        {length({terms[1], terms[4]}) * ground.unit_metres, length({terms[2], terms[5]}) * ground.unit_metres}};

  const Point centre{grid.width / 2.0, grid.height / 2.0};
  const Point across = ground.travel(centre, {1, 0});
  const Point down = ground.travel(centre, {0, 1});
  const double area = across.x * down.y - down.x * across.y;
  if (!std::isnormal(area)) return std::nullopt;
  Bearings bearings{{length(across), length(down)}};
  if (std::abs(ground.degrees(centre).y) < nearly_polar) bearings.north = {-down.x / area, across.x / area};
  for (const Point edge : {Point{centre.x, 0.5}, {centre.x, grid.height - 0.5}, {0.5, centre.y}})
    bearings.scale_varies |= !(std::abs(length(ground.travel(edge, {1, 0})) / length(across) - 1) < 0.05);
  return bearings;
}

}  // namespace geo::io
