#include "geo/samples/surroundings.hpp"

#include <map>

#include "geo/core/error.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/text.hpp"
#include "geo/math/feature.hpp"

namespace geo {

Surroundings::Surroundings(const RasterInfo& scene, std::span<const Origin> origins)
    : scene_(scene.grid.window()),
      bands_(static_cast<int>(scene.bands.size())),
      across_(divide_up(scene_.width, CellGrid::side)),
      down_(divide_up(scene_.height, CellGrid::side)),
      numbers_(static_cast<std::size_t>(across_) * down_, CellGrid::absent) {
  constexpr int side = CellGrid::side;
  for (const Origin& place : origins) {
    const Window near = intersection(Window{place.col, place.row, 1, 1}.grown(reach), scene_);
    for (int row = near.row / side; row * side < near.end_row(); ++row) {
      for (int col = near.col / side; col * side < near.end_col(); ++col) numbers_[row * across_ + col] = 0;
    }
  }
  for (int& number : numbers_) {
    if (number != CellGrid::absent) number = static_cast<int>(cells_++);
  }
  if (pixels() * bands_ <= limits::surrounding_values) return;
  throw InputError("{} lie near the labels, with {} each, and the limit for unet is {} values; give fewer {} or labels",
                   counted(pixels(), "pixel"), counted(bands_, "feature"), with_commas(limits::surrounding_values),
                   option("bands"));
}

template <class Work>
void Surroundings::for_each_pixel(const Window& window, Work work) const {
  for (const Window& part : cut(window, {CellGrid::side, CellGrid::side})) {
    const int corner = grid().index_of(part.col, part.row);
    if (corner == CellGrid::absent) continue;
    for (int line = 0; line < part.height; ++line) {
      const std::size_t start = window.offset(part.col, part.row + line);
      for (int col = 0; col < part.width; ++col) work(start + col, corner + line * CellGrid::side + col);
    }
  }
}

void Surroundings::fill(const RasterSource& scene, const SampleOptions& options) {
  values_ = Matrix(pixels(), bands_);
  std::ranges::fill(values_.values, 0);
  valid_.assign(pixels(), 0);
  const auto take = [&](const Window& window) -> ScanStep {
    Tile wanted(window, {});
    std::ranges::fill(wanted.valid, 0);
    for_each_pixel(window, [&](std::size_t pixel, int /*own*/) { wanted.valid[pixel] = 1; });
    if (!any_valid(wanted, window)) return [] {};

    const Tile tile = scene.read_where(wanted);
    for_each_pixel(window, [&](std::size_t pixel, int own) { valid_[own] = tile.valid[pixel]; });
    for (int band = 0; band < bands_; ++band) {
      tile.bands[band].visit([&](const auto* stored) {
        for_each_pixel(window, [&](std::size_t pixel, int own) {
          if (tile.valid[pixel]) values_.row(own)[band] = math::bounded<double>(stored[pixel]);
        });
      });
    }
    return [] {};
  };
  scan_ahead(sampling_scan(scene, nullptr), options.budget, take, options.progress);
}

Tile Surroundings::read(const Window& window) const {
  Tile tile(intersection(window, scene_), std::vector(bands_, PixelType::float32));
  std::ranges::fill(tile.valid, 0);
  for (Plane& plane : tile.bands) std::ranges::fill(plane.bytes(), 0);
  for_each_pixel(tile.window, [&](std::size_t pixel, int own) {
    tile.valid[pixel] = valid_[own];
    for (int band = 0; band < bands_; ++band) tile.bands[band].as<float>()[pixel] = values_.row(own)[band];
  });
  return tile;
}

std::vector<std::vector<std::uint32_t>> rows_by_square(std::span<const Origin> origins, int side) {
  std::map<std::pair<int, int>, std::vector<std::uint32_t>> squares;
  for (std::uint32_t row = 0; row < origins.size(); ++row)
    squares[{origins[row].row / side, origins[row].col / side}].push_back(row);
  std::vector<std::vector<std::uint32_t>> lists;
  lists.reserve(squares.size());
  for (auto& [place, rows] : squares) lists.push_back(std::move(rows));
  return lists;
}

}  // namespace geo
