// The part of `RasterFile` that looks at some of its values.

#include "geo/core/cancel.hpp"
#include "geo/features/fills.hpp"
#include "geo/io/raster/raster_file.hpp"
#include "geo/pipeline/scan.hpp"

namespace geo::io {

std::vector<Window> RasterFile::windows_to_search(int first_width) const {
  constexpr std::size_t window_bytes = 1 << 22;
  std::vector<Window> windows = cut(info_.grid.window(), window_size(info_, window_bytes / pixel_bytes(info_.bands)));
  // The middle of a scene is the likeliest to have data, but a strip must be decoded from its start.
  const int row = traits_.block_bytes.is_row_of_strip() ? 0 : info_.grid.height / 2;
  const int width = std::min(first_width, info_.grid.width);
  windows.insert(windows.begin(), {(info_.grid.width - width + 1) / 2, row, width, 1});
  return windows;
}

std::vector<double> RasterFile::sample_values(int band) const {
  std::vector<double> values;
  for (const Window& window : spread_windows(info_.grid.window())) {
    throw_if_cancelled();
    Tile tile(window, {{info_.bands[band].type}});
    std::ranges::fill(tile.valid, 1);
    read(0, window, {.bands = {band}, .file_nodata = false}, tile, 0, 0);
    tile.bands[0].visit([&](const auto* own) { values.insert(values.end(), own, own + window.pixels()); });
  }
  return values;
}

ValueSample RasterFile::sample(const BandRequest& request, Effort effort) const {
  constexpr int enough_pixels = 256;
  // A glance gives up on a raster that is empty in so many places, as a cloudy date may be throughout.
  constexpr std::size_t most_windows = 8;
  std::vector<Window> windows = spread_windows(info_.grid.window());
  if (effort == Effort::glance) {
    const std::vector<Window> all = windows_to_search(enough_pixels);
    windows = {all[0]};
    for (std::size_t i = 1; i < all.size(); i += 1 + all.size() / most_windows) windows.push_back(all[i]);
  }
  std::vector<double> values;
  for (const Window& window : windows) {
    throw_if_cancelled();
    Tile tile(window, {{info_.bands[request.bands[0]].type}});
    std::ranges::fill(tile.valid, 1);
    read(0, window, request, tile, 0, 0);
    constexpr std::size_t most_values = 4096;  // of a window
    for (std::size_t pixel = 0; pixel < window.pixels();
         pixel += divide_up(static_cast<int>(window.pixels()), most_values)) {
      const double value = tile.bands[0].at(pixel);
      if (tile.valid[pixel] && value != 0 && value != usual_fill) values.push_back(value);
    }
    if (effort == Effort::glance && !values.empty()) break;
  }
  return ValueSample(std::move(values));
}

std::vector<int> RasterFile::empty_bands(BandRequest request) const {
  std::erase_if(request.bands, [&](int band) {
    const PixelType type = info_.bands[band].type;
    return !info_.bands[band].nodata && !request.extra_nodata && (size_of(type) == 1 || type == PixelType::uint16);
  });
  for (const Window& window : windows_to_search(1)) {
    if (request.bands.empty()) break;
    throw_if_cancelled();
    std::vector<PixelType> types;
    for (const int band : request.bands) types.push_back(info_.bands[band].type);
    Tile tile(window, types);
    std::ranges::fill(tile.valid, 1);
    for (Plane& plane : tile.bands) plane.valid = tile.valid;
    read(0, window, request, tile, 0, 0);
    std::vector<int> empty;
    for (std::size_t i = 0; i < types.size(); ++i) {
      if (std::ranges::count(tile.bands[i].valid, 1) == 0) empty.push_back(request.bands[i]);
    }
    request.bands = empty;
  }
  return request.bands;
}

}  // namespace geo::io
