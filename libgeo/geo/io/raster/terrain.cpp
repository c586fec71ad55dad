#include "geo/io/raster/terrain.hpp"

#include <map>
#include <numbers>

#include "geo/core/parallel.hpp"
#include "geo/features/physical_values.hpp"

namespace geo::io {
namespace {

constexpr int cell_side = 256;
/// Of a much finer DEM, no more than this is held at once by a thread.
constexpr std::size_t most_heights = 1 << 18;
constexpr double degree = std::numbers::pi / 180;

/// The rise from one pixel to the next, `along` apart in memory, as the weighted mean of three lines `across` apart.
/// A line that lacks an end is taken from its middle, and one that lacks more is left out.
double rise(const float* centre, std::ptrdiff_t along, std::ptrdiff_t across) {
  double sum = 0;
  double weights = 0;
  for (const int line : {-1, 0, 1}) {
    const float* middle = centre + line * across;
    const double before = middle[-along];
    const double after = middle[along];
    const double step = std::isnan(before)  ? after - *middle
                        : std::isnan(after) ? *middle - before
                                            : (after - before) / 2;
    if (std::isnan(step)) continue;
    sum += step * (line == 0 ? 2 : 1);
    weights += line == 0 ? 2 : 1;
  }
  return weights > 0 ? sum / weights : 0;
}

/// Of the plane that rises by so much over each of the two steps.
double gradient_of(const PixelSteps& steps, double rise_across, double rise_down) {
  const auto [across, down] = steps;
  const double area = across.x * down.y - across.y * down.x;
  return std::hypot((rise_across * down.y - rise_down * across.y) / area,
                    (rise_down * across.x - rise_across * down.x) / area);
}

/// Measuring a cell's steps is slow, and neighbouring pixels mostly share them.
class StepCache {
 public:
  explicit StepCache(const GroundSteps& steps) : steps_(steps) {}

  const PixelSteps& at(int col, int row) {
    const std::pair cell(col / steps_.cell().width, row / steps_.cell().height);
    if (known_.empty() || latest_->first != cell) latest_ = known_.find(cell);
    if (latest_ == known_.end()) latest_ = known_.emplace(cell, steps_.in_cell(cell.first, cell.second)).first;
    return latest_->second;
  }

 private:
  const GroundSteps& steps_;
  std::map<std::pair<int, int>, PixelSteps> known_;
  decltype(known_)::iterator latest_;
};

}  // namespace

Terrain::Terrain(std::unique_ptr<RasterSource> dem, const RasterInfo& scene, Warnings& warnings)
    : Step({dem->info().name, scene.grid, {computed_band("elevation"), computed_band("slope")}, scene.block}),
      dem_(std::move(dem)),
      map_(scene, dem_->info(), warnings) {
  const RasterInfo& raster = dem_->info();
  if (raster.bands.size() > 1)
    throw InputError("the DEM {} has {} bands, and should have one", raster.name, raster.bands.size());
  if (!raster.grid.transform || raster.grid.crs.empty())
    throw InputError("the DEM {} has no CRS, so its slope is unknown", raster.name);
  steps_ = std::make_unique<GroundSteps>(raster.grid);
  if (!map_.may_overlap(scene.grid.window())) {
    throw InputError("the DEM {} ({}) does not overlap {} ({})", raster.name, describe_extent(raster.grid), scene.name,
                     describe_extent(scene.grid));
  }
  info_.decoder_bytes =
      raster.decoder_bytes + thread_count() * most_heights * (pixel_bytes(raster.bands) + 2 * sizeof(float));
}

void Terrain::read_cell(const Window& cell, Tile& tile) const {
  const GridMap::Lookup lookup = map_.look_up(cell);
  if (lookup.source.pixels() > most_heights) {
    for (const Window& part : cut(cell, {divide_up(cell.width, 2), divide_up(cell.height, 2)})) read_cell(part, tile);
    return;
  }
  const Window around = lookup.source.grown(1);
  std::vector<float> heights(around.pixels(), NAN);
  if (!lookup.source.empty()) {
    const Tile stored = dem_->read(intersection(around, dem_->info().grid.window()));
    for (int row = stored.window.row; row < stored.window.end_row(); ++row) {
      load_values(stored.bands[0], dem_->info().bands[0], stored.valid.data(),
                  stored.window.offset(stored.window.col, row), stored.window.width,
                  &heights[around.offset(stored.window.col, row)]);
    }
  }
  StepCache steps(*steps_);
  for (int y = 0; y < cell.height; ++y) {
    for (int x = 0; x < cell.width; ++x) {
      const std::size_t pixel = tile.window.offset(cell.col + x, cell.row + y);
      const std::int64_t own = lookup.offsets[y * lookup.pitch + x];
      if (lookup.row_offsets[y] < 0 || own < 0) tile.valid[pixel] = 0;
      if (!tile.valid[pixel]) continue;
      const auto place = std::div(static_cast<int>(lookup.row_offsets[y] + own), lookup.source.width);
      const int col = lookup.source.col + place.rem;
      const int row = lookup.source.row + place.quot;
      const float* height = &heights[around.offset(col, row)];
      const double gradient =
          gradient_of(steps.at(col, row), rise(height, 1, around.width), rise(height, around.width, 1));
      tile.valid[pixel] = std::isnan(*height) || std::isnan(gradient) ? 0 : 1;
      tile.bands[0].as<float>()[pixel] = *height;
      tile.bands[1].as<float>()[pixel] = static_cast<float>(std::atan(gradient) / degree);
    }
  }
}

Tile Terrain::read_where(const Tile& wanted) const {
  Tile tile(wanted.window, types_of(info_.bands));
  std::ranges::copy(wanted.valid, tile.valid.begin());
  const std::vector<Window> cells = cut(wanted.window, {cell_side, cell_side});
  parallel_each(cells.size(), [&](std::size_t i) {
    if (any_valid(wanted, cells[i])) read_cell(cells[i], tile);
  });
  return tile;
}

}  // namespace geo::io
