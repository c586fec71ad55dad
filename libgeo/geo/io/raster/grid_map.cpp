#include "geo/io/raster/grid_map.hpp"

#include <array>
#include <cmath>

namespace geo::io {
namespace {

/// Reprojection is exact on this lattice, and between its nodes wherever interpolation could pick another pixel.
constexpr int lattice = 32;

int cell_of(double position, int size) {
  const double cell = std::floor(position + edge_tolerance);
  return cell >= 0 && cell < size ? static_cast<int>(cell) : -1;
}

/// The cells from the least to the greatest of those that are not -1.
std::pair<int, int> span_of(const std::vector<int>& cells) {
  int low = std::numeric_limits<int>::max();
  int high = -1;
  for (const int cell : cells) {
    if (cell >= 0) low = std::min(low, cell);
    high = std::max(high, cell);
  }
  return high < 0 ? std::pair(0, 0) : std::pair(low, high + 1 - low);
}

}  // namespace

GridMap::GridMap(const RasterInfo& target, const RasterInfo& source, Warnings& warnings)
    : source_(source.grid.window()) {
  const Grid& to = source.grid;
  const Grid& from = target.grid;
  if (!from.georeferenced() || !to.georeferenced()) {
    const std::string& unplaced = to.georeferenced() ? target.name : source.name;
    if (from.window() != to.window()) {
      throw InputError(
          "{} has no georeferencing, and {} is {} × {} pixels but {} is {} × {}, so they cannot be matched", unplaced,
          source.name, to.width, to.height, target.name, from.width, from.height);
    }
    if (from.georeferenced() || to.georeferenced())
      warnings.add("{} has no georeferencing; it is matched by pixel", unplaced);
    shift_ = Shift{};
    return;
  }
  if (from.crs.empty() != to.crs.empty()) {
    warnings.add("{} has no CRS; it is taken to be in {}", to.crs.empty() ? source.name : target.name,
                 crs_name(to.crs.empty() ? from.crs : to.crs));
  }
  if (from.window() == to.window() && from.crs == to.crs && from.transform == to.transform &&
      from.control_points == to.control_points) {
    shift_ = Shift{};
    return;
  }
  transform_ = std::make_unique<PixelTransform>(from, to);
  constexpr double most_coarseness = 6;
  const double side = transform_->pixel_side({from.width / 2.0, from.height / 2.0});
  fineness_ = side;
  if (side < 1) coarseness_ = static_cast<int>(std::lround(std::min(1 / side, most_coarseness)));
  if (!transform_->affine()) return;

  std::array<Point, 3> corners{Point{0.5, 0.5}, {from.width + 0.5, 0.5}, {0.5, from.height + 0.5}};
  transform_->apply(corners);
  separable_ = corners[1].y == corners[0].y && corners[2].x == corners[0].x;
  const auto cell = [](double position) { return std::floor(position + edge_tolerance); };
  const Point first{cell(corners[0].x), cell(corners[0].y)};
  const bool in_step = cell(corners[1].x) == first.x + from.width && cell(corners[1].y) == first.y &&
                       cell(corners[2].y) == first.y + from.height && cell(corners[2].x) == first.x &&
                       cell(corners[1].x + corners[2].x - corners[0].x) == first.x + from.width &&
                       cell(corners[1].y + corners[2].y - corners[0].y) == first.y + from.height;
  if (in_step && std::abs(first.x) < 1e9 && std::abs(first.y) < 1e9) {
    shift_ = Shift{static_cast<int>(first.x), static_cast<int>(first.y)};
  }
}

void GridMap::interpolate(const Window& piece, const Window& window, std::vector<Point>& result) const {
  const int col = piece.col - piece.col % lattice;
  const int row = piece.row - piece.row % lattice;
  std::array<Point, 9> nodes;
  for (int i = 0; i < 9; ++i) nodes[i] = {col + i % 3 * lattice / 2.0, row + std::floor(i / 3.0) * lattice / 2};
  transform_->apply(nodes);
  const auto blend = [&](double u, double v) {
    const auto mix = [](Point a, Point b, double t) { return Point{a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t}; };
    return mix(mix(nodes[0], nodes[2], u), mix(nodes[6], nodes[8], u), v);
  };
  double margin = 2 * edge_tolerance;  // NaN, which trusts nothing, if a node has no image
  for (int i = 0; i < 9; ++i) {
    const Point guess = blend(i % 3 / 2.0, std::floor(i / 3.0) / 2);
    margin += std::abs(guess.x - nodes[i].x) + std::abs(guess.y - nodes[i].y);
  }
  const auto clear = [&](double position) { return std::abs(position - std::round(position)) > margin; };
  for (int y = piece.row; y < piece.end_row(); ++y) {
    for (int x = piece.col; x < piece.end_col(); ++x) {
      Point& point = result[window.offset(x, y)];
      point = blend((x - col + 0.5) / lattice, (y - row + 0.5) / lattice);
      if (clear(point.x) && clear(point.y)) continue;
      point = {x + 0.5, y + 0.5};
      transform_->apply({&point, 1});
    }
  }
}

std::vector<Point> GridMap::positions(const Window& window) const {
  std::vector<Point> result(window.pixels());
  if (!transform_ || transform_->affine()) {
    for (int y = window.row; y < window.end_row(); ++y) {
      for (int x = window.col; x < window.end_col(); ++x) result[window.offset(x, y)] = {x + 0.5, y + 0.5};
    }
    if (transform_) transform_->apply(result);
  } else {
    for (const Window& piece : cut(window, {lattice, lattice})) interpolate(piece, window, result);
  }
  return result;
}

GridMap::RowsAndColumns GridMap::rows_and_columns_of(const Window& window) const {
  RowsAndColumns found;
  if (shift_) {
    for (int col = window.col; col < window.end_col(); ++col)
      found.cols.push_back(cell_of(col + shift_->cols, source_.width));
    for (int row = window.row; row < window.end_row(); ++row)
      found.rows.push_back(cell_of(row + shift_->rows, source_.height));
  } else {
    for (const Point p : positions({window.col, 0, window.width, 1})) found.cols.push_back(cell_of(p.x, source_.width));
    for (const Point p : positions({0, window.row, 1, window.height}))
      found.rows.push_back(cell_of(p.y, source_.height));
  }
  return found;
}

Window GridMap::bounds_of(const Window& window) const {
  if (shift_)
    return intersection(source_, {window.col + shift_->cols, window.row + shift_->rows, window.width, window.height});
  std::array<Point, 2> corners{Point{window.col + 0.5, window.row + 0.5},
                               {window.end_col() - 0.5, window.end_row() - 0.5}};
  transform_->apply(corners);
  const auto stretch = [](double one, double other, int size) {
    const auto edge = [&](double position) {
      return static_cast<int>(std::clamp<double>(position + edge_tolerance, 0, size));
    };
    const int first = edge(std::min(one, other));
    return std::pair(first, edge(std::max(one, other) + 1) - first);
  };
  const auto [col, width] = stretch(corners[0].x, corners[1].x, source_.width);
  const auto [row, height] = stretch(corners[0].y, corners[1].y, source_.height);
  return {col, row, width, height};
}

GridMap::Lookup GridMap::look_up(const Window& window) const {
  auto [cols, rows] = separable_ ? rows_and_columns_of(window) : RowsAndColumns();
  if (!separable_) {
    for (const Point p : positions(window)) {
      const int col = cell_of(p.x, source_.width);
      rows.push_back(col < 0 ? -1 : cell_of(p.y, source_.height));
      cols.push_back(rows.back() < 0 ? -1 : col);
    }
  }
  const auto [col, width] = span_of(cols);
  const auto [row, height] = span_of(rows);
  Lookup lookup{{col, row, width, height},
                std::vector<std::int64_t>(window.height),
                {},
                separable_ ? 0 : static_cast<std::size_t>(window.width)};
  lookup.offsets.reserve(cols.size());
  for (std::size_t i = 0; i < cols.size(); ++i) {
    const std::size_t offset = lookup.source.offset(cols[i], separable_ ? lookup.source.row : rows[i]);
    lookup.offsets.push_back(cols[i] < 0 ? -1 : static_cast<std::int64_t>(offset));
  }
  for (int y = 0; separable_ && y < window.height; ++y)
    lookup.row_offsets[y] =
        rows[y] < 0 ? -1 : static_cast<std::int64_t>(lookup.source.offset(lookup.source.col, rows[y]));
  return lookup;
}

double GridMap::rows_crossed(Size target) const {
  constexpr int steps = 8;
  std::vector<Point> points;
  for (int step = 0; step <= steps; ++step) points.push_back({1.0 * target.width * step / steps, target.height / 2.0});
  if (transform_) transform_->apply(points);
  Extent extent;
  for (const Point point : points) extent.add(point);
  return extent.empty() ? 0 : extent.high.y - extent.low.y;
}

bool GridMap::may_overlap(const Window& window) const {
  if (shift_) return !bounds_of(window).empty();
  constexpr int steps = 8;
  std::vector<Point> points;
  for (int y = 0; y <= steps; ++y) {
    for (int x = 0; x <= steps; ++x) {
      points.push_back({window.col + window.width * (1.0 * x / steps), window.row + window.height * (1.0 * y / steps)});
    }
  }
  transform_->apply(points);
  Extent extent;
  for (const Point point : points) extent.add(point);
  if (extent.empty()) return false;
  if (std::ranges::any_of(points, [](Point point) { return !std::isfinite(point.x); })) return true;
  const double bulge =
      transform_->affine() ? 0 : 1 + (extent.high.x - extent.low.x + extent.high.y - extent.low.y) / 50;
  return extent.high.x + bulge > 0 && extent.high.y + bulge > 0 && extent.low.x - bulge < source_.width &&
         extent.low.y - bulge < source_.height;
}

}  // namespace geo::io
