#include "geo/features/context/filtered_source.hpp"

#include "geo/core/parallel.hpp"
#include "geo/image/cpu/kernels.hpp"

namespace geo {
namespace {

/// Labels are mostly small patches, so the filters run only on the squares of this side that hold some.
constexpr int cell_side = 128;

}  // namespace

FilteredSource::FilteredSource(const RasterSource& scene, const Spatial& spatial)
    : Step(scene.info()), scene_(scene), spatial_(spatial) {
  for (const Filtering& filter : spatial.filters(info_.bands)) filters_.add(cpu::make_kernel(filter));
  info_.bands = spatial.bands_after(info_.bands);
}

std::size_t FilteredSource::bytes_to_read(const Window& window) const {
  const Window input = input_window(window);
  return scene_.bytes_to_read(input) + input.pixels() * (filters_.needs().bytes_per_pixel + 1) +
         window.pixels() * pixel_bytes(info_.bands);
}

Tile FilteredSource::read_where(const Tile& wanted) const {
  std::vector<Window> cells = cut(wanted.window, {cell_side, cell_side});
  std::erase_if(cells, [&](const Window& cell) { return !any_valid(wanted, cell); });
  Tile needed(input_window(wanted.window), {});
  std::ranges::fill(needed.valid, 0);
  for (const Window& cell : cells) {
    const Window area = input_window(cell);
    for (int row = area.row; row < area.end_row(); ++row)
      std::fill_n(&needed.valid[needed.window.offset(area.col, row)], area.width, 1);
  }
  const Tile input = scene_.read_where(needed);
  Tile result(wanted.window, types_of(info_.bands));
  std::ranges::fill(result.valid, 0);
  parallel_each(cells.size(), [&](std::size_t i) { paste(filters_.run(input, cells[i]), result); });
  return result;
}

}  // namespace geo
