#include "geo/io/raster/quantity_map.hpp"

#include <set>

#include "geo/core/cancel.hpp"
#include "geo/core/parallel.hpp"
#include "geo/pipeline/scan.hpp"

namespace geo::io {
namespace {

/// Whether `is_such` holds for any value of the first band in the windows.
bool any_value(const QuantityMap& map, const std::vector<Window>& windows, const std::function<bool(float)>& is_such) {
  return std::ranges::any_of(windows, [&](const Window& window) {
    throw_if_cancelled();
    const Tile tile = map.read(window);
    const std::span values(tile.bands[0].as<float>(), window.pixels());
    return std::ranges::any_of(values, [&](float value) { return !std::isnan(value) && is_such(value); });
  });
}

}  // namespace

bool holds_quantities(const std::string& path, std::optional<double> nodata, std::optional<std::size_t> most_classes) {
  const RasterFile file(path);
  const RasterInfo& info = file.info();
  const Band& band = info.bands[0];
  if (!file.legend().empty()) return false;
  if (band.scale != 1 || band.offset != 0) return true;
  const bool has_floats = !is_integer(band.type);
  if (has_floats && !file.metadata("LANDSIFT_COMMAND").empty()) return true;
  const bool may_be_picture = band.type == PixelType::uint8 && info.bands.size() > 1;
  if (may_be_picture || (!has_floats && !most_classes)) return false;

  Warnings repeated;
  const QuantityMap map(path, {"1"}, nodata, repeated);
  std::set<float> seen;
  const auto is_one_too_many = [&](float value) { return seen.insert(value).second && seen.size() > *most_classes; };
  if (most_classes && any_value(map, spread_windows(info.grid.window()), is_one_too_many)) return true;
  constexpr std::size_t pixels_at_once = 1 << 18;
  const auto is_fraction = [](float value) { return value != std::floor(value); };
  return has_floats && any_value(map, cut(info.grid.window(), window_size(info, pixels_at_once)), is_fraction);
}

QuantityMap::QuantityMap(const std::string& path, const std::vector<std::string>& bands, std::optional<double> nodata,
                         Warnings& warnings) {
  BandStack stack({path});
  const std::vector<int> positions = stack.choose(bands);
  image_ = std::make_unique<Image>(std::move(stack), positions, nodata, warnings);
  info_ = image_->info();
  info_.cached_bytes = std::max(info_.cached_bytes, pixel_bytes(info_.bands) - 1);
  info_.reading_bytes += pixel_bytes(info_.bands) + info_.bands.size();
  for (std::size_t band = 0; band < positions.size(); ++band)
    info_.bands[band] = {band_label(info_.bands[band].name, positions[band]), PixelType::float32};
}

Tile QuantityMap::read(const Window& window) const {
  const Tile stored = image_->read(window);
  Tile tile(window, types_of(info_.bands));
  parallel_ranges(window.pixels(), 1 << 16, [&](std::size_t begin, std::size_t end) {
    std::uint8_t* valid = tile.valid.data();
    std::fill(valid + begin, valid + end, 1);
    for (std::size_t band = 0; band < tile.bands.size(); ++band) {
      const double scale = image_->info().bands[band].scale;
      const double offset = image_->info().bands[band].offset;
      auto* values = tile.bands[band].as<float>();
      stored.bands[band].visit([&](const auto* numbers) {
        for (std::size_t pixel = begin; pixel < end; ++pixel)
          values[pixel] = static_cast<float>(numbers[pixel] * scale + offset);
      });
      const std::uint8_t* has_value = stored.mask_of(band);
      if (!has_value) continue;
      for (std::size_t pixel = begin; pixel < end; ++pixel) {
        values[pixel] = has_value[pixel] ? values[pixel] : NAN;
        valid[pixel] &= has_value[pixel];
      }
    }
  });
  return tile;
}

}  // namespace geo::io
