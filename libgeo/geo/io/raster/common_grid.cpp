#include "geo/io/raster/common_grid.hpp"

#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/io/raster/grid_map.hpp"
#include "geo/io/raster/raster_file.hpp"
#include "geo/io/vector/features.hpp"

namespace geo::io {
namespace {

/// Pixel sizes that differ by less are the same but for their projections.
constexpr double same_size = 0.01;
/// A raster gets a warning if it lies its own width from the others, and is refused at so many times that.
constexpr double farthest = 10;
/// Wider grids are only cropped or refused, but must fit an int until then.
constexpr double widest = 1 << 29;

/// On a lattice in degrees, a raster that lies across 180° would else reach round the Earth.
void keep_on_one_side(std::vector<Point>& points, const Grid& lattice) {
  const double turn = lattice.transform ? full_turn(lattice.crs) / std::abs(lattice.transform->terms[1]) : 0;
  const double middle = points[points.size() / 2].x;
  if (!std::isnormal(turn) || !std::isfinite(middle)) return;
  // A map of the whole Earth keeps both of its edges.
  constexpr double over_half = 0.51;
  for (Point& point : points) {
    if (std::abs(point.x - middle) > over_half * turn) point.x -= std::copysign(turn, point.x - middle);
  }
}

/// In the pixels of `grid`.
Extent extent_on(const Grid& grid, const Grid& raster) {
  if (grid.transform == raster.transform && grid.crs == raster.crs && grid.control_points.empty())
    return {{0, 0}, {1.0 * raster.width, 1.0 * raster.height}};
  const PixelTransform transform(raster, grid);
  const int steps = transform.affine() ? 1 : 32;
  std::vector<Point> points;
  for (int y = 0; y <= steps; ++y) {
    for (int x = 0; x <= steps; ++x)
      points.push_back({1.0 * raster.width * x / steps, 1.0 * raster.height * y / steps});
  }
  transform.apply(points);
  if (grid.width == 0 && !transform.affine()) keep_on_one_side(points, grid);
  Extent extent;
  for (const Point point : points) extent.add(point);
  return extent;
}

/// So would rasters on both sides of it.
void bring_beside_first(std::vector<Extent>& extents, const Grid& lattice) {
  const double turn = full_turn(lattice.crs) / std::abs(lattice.transform.value().terms[1]);
  if (!std::isnormal(turn) || std::ranges::any_of(extents, &Extent::empty)) return;
  std::vector<Extent> moved = extents;
  for (Extent& extent : moved) {
    const double shift = turn * std::round((extent.low.x - extents[0].low.x) / turn);
    std::tie(extent.low.x, extent.high.x) = std::pair(extent.low.x - shift, extent.high.x - shift);
  }
  Extent all;
  for (const Extent& extent : moved) {
    for (const Point corner : {extent.low, extent.high}) all.add(corner);
  }
  if (all.high.x - all.low.x < turn / 2) extents = moved;
}

/// The pixels that `extent` reaches into.
Window window_of(const Extent& extent) {
  if (extent.empty()) return {};
  constexpr double slack = 1e-3;  // files give their corners as rounded text
  const auto whole = [](double place) { return static_cast<int>(std::clamp(place, -widest, widest)); };
  const int col = whole(std::floor(extent.low.x + slack));
  const int row = whole(std::floor(extent.low.y + slack));
  return {col, row, std::max(1, whole(std::ceil(extent.high.x - slack)) - col),
          std::max(1, whole(std::ceil(extent.high.y - slack)) - row)};
}

/// Of two, since one may lie across 180°.
double side_of_middle_pixel(const Grid& raster, const Grid& grid) {
  const PixelTransform transform(raster, grid);
  const double middle = transform.pixel_side({raster.width / 2.0, raster.height / 2.0});
  const double beside = transform.pixel_side({raster.width / 2.0 + 2, raster.height / 2.0});
  return middle > 2 * beside ? beside : middle;
}

/// The side of the smallest pixels of `rasters`, in those of `grid`.
double finest_side(const std::vector<RasterInfo>& rasters, const Grid& grid) {
  std::vector<double> sides(rasters.size());
  parallel_each(rasters.size(), [&](std::size_t i) {
    const Grid& own = rasters[i].grid;
    sides[i] = own.crs == grid.crs && own.transform
                   ? std::sqrt(std::abs(own.transform->determinant() / grid.transform.value().determinant()))
                   : side_of_middle_pixel(own, grid);
    if (!std::isnormal(sides[i]))
      throw InputError("{} ({}) has no place in {}", rasters[i].name, describe_extent(own), crs_name(grid.crs));
  });
  return std::ranges::min(sides);
}

/// The roundest number that is much the same.
double rounded(double size) {
  for (double unit = std::pow(10, std::floor(std::log10(size)));; unit /= 10) {
    const double near = parse_number(fmt::format("{:.6g}", std::round(size / unit) * unit)).value();
    if (std::abs(near / size - 1) < same_size / 2) return near;
  }
}

/// A grid with the right pixels, but not yet the right extent.
Grid lattice_of(const std::vector<RasterInfo>& rasters, const SceneRecipe& recipe) {
  const Grid& first = rasters[0].grid;
  const std::optional<double> resolution = parse_number(recipe.resolution);
  if (!recipe.resolution.empty() && !(resolution > 0 && std::isfinite(*resolution)))
    throw UsageError("{} takes the side of a pixel, above 0, not '{}'", option("resolution"), recipe.resolution);
  const std::string crs = recipe.crs.empty() ? first.crs : parse_crs(recipe.crs);
  if (first.crs.empty() && !crs.empty())
    throw InputError("{} has no CRS, so it cannot be brought into {}", rasters[0].name, crs_name(crs));
  if (!first.transform || !is_same_crs(crs, first.crs)) {
    const double side = resolution ? *resolution : rounded(finest_side(rasters, {.transform = Affine{}, .crs = crs}));
    return {.transform = Affine{{0, side, 0, 0, 0, -side}}, .crs = crs};
  }
  const auto& terms = first.transform->terms;
  if (resolution) {
    const Point step{*resolution / std::hypot(terms[1], terms[4]), *resolution / std::hypot(terms[2], terms[5])};
    return first.resample(first.size(), {0, 0}, step);
  }
  const double side = finest_side(rasters, first);
  const double parts = std::round(1 / side);
  const double step = std::abs(side * parts - 1) < same_size ? 1 / parts : side;
  return step == 1 ? first : first.resample(first.size(), {0, 0}, {step, step});
}

/// Joins the rasters to those in the middle, the nearest first, to find the widest gap.
void check_gaps(const std::vector<RasterInfo>& rasters, const std::vector<Extent>& extents, Warnings& warnings) {
  const auto gap = [](const Extent& a, const Extent& b) {
    const auto side = [](const Extent& extent) {
      return std::max(extent.high.x - extent.low.x, extent.high.y - extent.low.y);
    };
    return std::max({0.0, a.low.x - b.high.x, b.low.x - a.high.x, a.low.y - b.high.y, b.low.y - a.high.y}) /
           std::max(side(a), side(b));
  };
  std::vector<std::pair<double, std::size_t>> waiting;
  for (std::size_t i = 0; i < extents.size(); ++i) waiting.emplace_back(extents[i].low.x + extents[i].low.y, i);
  std::ranges::sort(waiting);
  const std::size_t middle = waiting[(waiting.size() - 1) / 2].second;
  for (auto& [distance, index] : waiting) distance = HUGE_VAL;
  std::pair<double, std::size_t> widest_gap;
  for (std::size_t joined = middle; !waiting.empty();) {
    for (auto& [distance, index] : waiting) distance = std::min(distance, gap(extents[joined], extents[index]));
    const auto nearest = std::ranges::min_element(waiting);
    if (nearest->first > widest_gap.first) widest_gap = *nearest;
    joined = nearest->second;
    waiting.erase(nearest);
  }
  if (widest_gap.first < 1) return;
  const RasterInfo& stray = rasters[widest_gap.second];
  const std::string cause =
      fmt::format("{} ({}) lies far from the others, such as {} ({}), so most of the grid would be empty", stray.name,
                  describe_extent(stray.grid), rasters[middle].name, describe_extent(rasters[middle].grid));
  if (widest_gap.first > farthest)
    throw InputError("{}; leave it out, or give {} or {}", cause, option("crop"), option("grid"));
  warnings.add("{}", cause);
}

Grid covering_grid(const std::vector<RasterInfo>& rasters, const SceneRecipe& recipe, Warnings& warnings) {
  const auto unplaced =
      std::ranges::find(rasters, false, [](const RasterInfo& raster) { return raster.grid.georeferenced(); });
  if (unplaced != rasters.end()) {
    if (recipe.crs.empty() && recipe.resolution.empty()) return rasters[0].grid;  // they are matched by pixel
    throw InputError("{} has no georeferencing, which {} and {} need", unplaced->name, option("crs"),
                     option("resolution"));
  }
  const Grid lattice = lattice_of(rasters, recipe);
  std::vector<Extent> extents(rasters.size());
  parallel_each(rasters.size(), [&](std::size_t i) { extents[i] = extent_on(lattice, rasters[i].grid); });
  bring_beside_first(extents, lattice);
  Extent all;
  for (std::size_t i = 0; i < rasters.size(); ++i) {
    if (extents[i].empty()) {
      throw InputError("{} ({}) has no place in {}", rasters[i].name, describe_extent(rasters[i].grid),
                       crs_name(lattice.crs));
    }
    for (const Point corner : {extents[i].low, extents[i].high}) all.add(corner);
  }
  if (recipe.crop.empty()) check_gaps(rasters, extents, warnings);
  return lattice.crop(window_of(all));
}

Grid cropped(const Grid& grid, const std::string& path, Warnings& warnings) {
  if (!is_vector_file(path))
    throw UsageError("{} takes polygons, and {} is a raster; that is for {}", option("crop"), path, option("grid"));
  std::vector<FeatureTable> layers = read_layers({.paths = {path}});
  if (layers.size() > 1)
    throw UsageError("{} has several layers; save the one that you mean by itself", option("crop", path));
  const std::string place = describe_extent(layers[0].extent(), layers[0].crs);
  layers[0].move_onto({"the scene", grid}, warnings);
  const Window kept = intersection(window_of(layers[0].extent()), grid.window());
  if (kept.empty())
    throw InputError("{} ({}) lies outside the scene ({})", option("crop", path), place, describe_extent(grid));
  return grid.crop(kept);
}

}  // namespace

Grid common_grid(const std::vector<RasterInfo>& rasters, const SceneRecipe& recipe, Warnings& warnings) {
  if (!recipe.grid.empty() && !(recipe.crs + recipe.resolution).empty())
    throw UsageError("{} sets the CRS and the resolution itself; give it without {} and {}", option("grid"),
                     option("crs"), option("resolution"));
  Grid grid = recipe.grid.empty() ? covering_grid(rasters, recipe, warnings) : RasterFile(recipe.grid).info().grid;
  if (!recipe.crop.empty()) grid = cropped(grid, recipe.crop, warnings);
  if (std::max(grid.width, grid.height) <= limits::raster_side) return grid;
  throw UsageError("the grid would be {} × {} pixels, and the limit is {} a side; {} is in the units of {}",
                   with_commas(grid.width), with_commas(grid.height), with_commas(limits::raster_side),
                   option("resolution"), crs_name(grid.crs));
}

Window footprint_on(const Grid& grid, const RasterInfo& raster) {
  Warnings repeated;
  const GridMap map({"the grid", grid}, raster, repeated);
  if (const auto shift = map.shift())
    return intersection(grid.window(), {-shift->cols, -shift->rows, raster.grid.width, raster.grid.height});
  if (!map.may_overlap(grid.window())) return {};
  // Between the points that were tried, a reprojected edge may bulge.
  const Window reach = window_of(extent_on(grid, raster.grid));
  const int bulge = raster.grid.crs == grid.crs ? 0 : 1 + std::max(reach.width, reach.height) / 200;
  return intersection(grid.window(), reach.grown(bulge));
}

}  // namespace geo::io
