#include "geo/io/lon_lat_box.hpp"

#include <algorithm>
#include <cmath>

#include "geo/core/cancel.hpp"
#include "geo/io/georeference.hpp"
#include "geo/io/vector/features.hpp"

namespace geo::io {
namespace {

constexpr double circle_degrees = 360;
constexpr double antimeridian = 180;
constexpr double pole_latitude = 90;

/// A line that is straight on a map is bent in degrees, so it is followed in this many steps across the area.
constexpr int steps_across_area = 256;

/// With points added, so that none is farther than `step` from the next.
std::vector<Point> in_short_steps(const std::vector<Point>& line, double step) {
  std::vector<Point> points;
  for (std::size_t i = 0; i + 1 < line.size(); ++i) {
    const Point way{line[i + 1].x - line[i].x, line[i + 1].y - line[i].y};
    const double steps = std::hypot(way.x, way.y) / step;
    const int count = std::isnormal(steps) ? static_cast<int>(std::ceil(steps)) : 1;
    for (int k = 0; k < count; ++k) points.push_back({line[i].x + way.x * k / count, line[i].y + way.y * k / count});
  }
  if (!line.empty()) points.push_back(line.back());
  return points;
}

/// The longitudes and latitudes that some lines touch.
class LonLatCover {
 public:
  /// The `lines` are in the pixels of `grid`, and lie within `extent` there.
  void add(const std::vector<std::vector<Point>>& lines, const Grid& grid, const Extent& extent) {
    const Grid degrees{.crs = parse_crs("EPSG:4326")};
    const PixelTransform to_degrees(grid, degrees);
    const double step = std::max(extent.high.x - extent.low.x, extent.high.y - extent.low.y) / steps_across_area;
    for (const std::vector<Point>& line : lines) {
      throw_if_cancelled();
      std::vector<Point> points = in_short_steps(line, step);
      to_degrees.apply(points);
      add_line(points);
    }
    if (full_turn(grid.crs) > 0) return;
    // An outline may go round a pole without touching it.
    for (const double latitude : {-pole_latitude, pole_latitude}) {
      Point pole[] = {{0, latitude}};
      PixelTransform(degrees, grid).apply(pole);
      if (extent.holds(pole[0])) add_line({{-antimeridian, latitude}, {0, latitude}, {antimeridian, latitude}});
    }
  }

  bool empty() const { return arcs_.empty(); }

  /// It leaves out the widest gap between the longitudes.
  LonLatBox box() {
    std::ranges::sort(arcs_, {}, &Arc::west);
    double reach = std::ranges::max(arcs_, {}, &Arc::east).east - circle_degrees;
    LonLatBox box{-antimeridian, std::max(south_, -pole_latitude), antimeridian, std::min(north_, pole_latitude)};
    double widest_gap = 1e-6;  // less is rounding
    for (const Arc& arc : arcs_) {
      if (arc.west - reach > widest_gap) {
        widest_gap = arc.west - reach;
        box.west = arc.west;
        box.east = reach <= -antimeridian ? reach + circle_degrees : reach;
      }
      reach = std::max(reach, arc.east);
    }
    return box;
  }

 private:
  /// `west` is from -180 and under 180. `east` is no less, and so may be beyond 180.
  struct Arc {
    double west = 0;
    double east = 0;
  };

  void add_line(const std::vector<Point>& points) {
    Extent extent;
    std::optional<double> last_longitude;
    for (Point point : points) {
      if (!std::isfinite(point.x) || !std::isfinite(point.y)) continue;
      point.x -= circle_degrees * std::round((point.x - last_longitude.value_or(point.x)) / circle_degrees);
      last_longitude = point.x;
      extent.add(point);
    }
    const bool is_on_earth = extent.low.y <= pole_latitude && extent.high.y >= -pole_latitude;
    if (extent.empty() || !is_on_earth) return;
    const double shift = circle_degrees * std::floor((extent.low.x + antimeridian) / circle_degrees);
    arcs_.push_back({extent.low.x - shift, extent.high.x - shift});
    south_ = std::min(south_, extent.low.y);
    north_ = std::max(north_, extent.high.y);
  }

  std::vector<Arc> arcs_;
  double south_ = HUGE_VAL;
  double north_ = -HUGE_VAL;
};

[[noreturn]] void refuse_unplaced_area(const std::string& path) {
  throw InputError("{} has no CRS or no coordinates, so its place on the Earth is unknown; save it with a CRS", path);
}

/// Lines across it are taken too, since the outline of a map of the world may lie off the Earth.
void cover_raster(const std::string& path, LonLatCover& cover) {
  const Grid grid = read_grid(open_dataset(path, GDAL_OF_RASTER).get());
  if (grid.crs.empty() || !grid.georeferenced()) refuse_unplaced_area(path);
  const Point size{static_cast<double>(grid.width), static_cast<double>(grid.height)};
  constexpr int strips = 16;
  std::vector<std::vector<Point>> lines;
  for (int i = 0; i <= strips; ++i) {
    lines.push_back({{size.x * i / strips, 0}, {size.x * i / strips, size.y}});
    lines.push_back({{0, size.y * i / strips}, {size.x, size.y * i / strips}});
  }
  cover.add(lines, grid, {{0, 0}, size});
}

void cover_features(const VectorSpec& spec, LonLatCover& cover) {
  for (const FeatureTable& table : read_layers(spec)) {
    std::vector<std::vector<Point>> lines;
    for (const Feature& feature : table.features) {
      for (const Shape& shape : feature.shapes) std::ranges::copy(shape.paths, std::back_inserter(lines));
    }
    if (lines.empty()) continue;
    if (table.crs.empty()) refuse_unplaced_area(table.name);
    cover.add(lines, {.crs = table.crs}, table.extent());
  }
}

}  // namespace

LonLatBox lon_lat_box_of(const std::string& path, const std::string& layer) {
  const GdalSettings settings;
  LonLatCover cover;
  if (is_vector_file(path)) {
    cover_features({{path}, layer}, cover);
  } else {
    cover_raster(path, cover);
  }
  if (cover.empty()) throw InputError("{} has nothing that lies on the Earth; check its features and its CRS", path);
  return cover.box();
}

}  // namespace geo::io
