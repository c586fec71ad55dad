#include "geo/resident/kept_scene.hpp"

#include "geo/core/parallel.hpp"
#include "geo/features/physical_values.hpp"

namespace geo::resident {
namespace {

constexpr std::size_t pixels_of_a_chunk = std::size_t{1} << 22;
constexpr std::size_t values_of_a_chunk = std::size_t{1} << 24;

/// `valid` may be null.
Plane physical_plane(const Plane& stored, const Band& band, const std::uint8_t* valid, const Window& window,
                     PixelType type) {
  const Buffer<std::uint8_t> all_valid(valid ? 0 : window.pixels(), 1);
  if (!valid) valid = all_valid.data();
  Plane values(type, window.pixels());
  if (type == PixelType::float32) {
    for (int row = 0; row < window.height; ++row) {
      const std::size_t first = static_cast<std::size_t>(row) * window.width;
      load_values(stored, band, valid, first, window.width, values.as<float>() + first);
    }
    return values;
  }
  for (std::size_t pixel = 0; pixel < window.pixels(); ++pixel)
    values.as<double>()[pixel] = valid[pixel] ? stored.at(pixel) * band.scale + band.offset : NAN;
  return values;
}

/// Whole blocks, in a square unless they are strips.
Size chunk_size(const RasterInfo& raster) {
  const std::size_t pixels = std::min(pixels_of_a_chunk, values_of_a_chunk / raster.bands.size());
  const auto side = static_cast<int>(std::sqrt(pixels));
  const int width = std::min(raster.grid.width, round_up(side, raster.block.width));
  return window_size({.grid = {width, raster.grid.height}, .block = raster.block}, pixels);
}

}  // namespace

KeptScene::KeptScene(Engine& engine, const RequestOptions& given, bool is_for_values)
    : job_(engine, given.about.name, given.options.job, given.inputs()), spec_(given.scene) {
  if (is_for_values) {
    spec_.gaps = Gaps::keep;
    spec_.writes_values = true;
  }
  scene_ = open_scene(job_, spec_);
  scene_.prepare_sampling(job_, given.recipe.spatial.halo() > 0, false);
}

PixelType KeptScene::value_type() const {
  const auto is_wide = [](const Band& band) { return size_of(band.type) >= 4 && band.type != PixelType::float32; };
  return std::ranges::any_of(scene_.info().bands, is_wide) ? PixelType::float64 : PixelType::float32;
}

Reply KeptScene::describe() const {
  const RasterInfo& info = scene_.info();
  const Size chunk = chunk_size(info);
  Json bands = Json::array();
  for (const Band& band : info.bands)
    bands.push_back({{"name", band.name}, {"common_name", band.common_name}, {"period", band.period}});
  return {{{"width", info.grid.width},
           {"height", info.grid.height},
           {"transform", info.grid.transform ? Json(info.grid.transform->terms) : Json()},
           {"has_control_points", !info.grid.control_points.empty()},
           {"crs", info.grid.crs},
           {"chunk", {chunk.width, chunk.height}},
           {"type", casefold(name_of(value_type()))},
           {"bands", bands}}};
}

Reply KeptScene::read(const Window& window, const std::vector<int>& bands, Warnings& warnings) const {
  const RasterInfo& info = scene_.info();
  Tile tile = scene_.raster->read(window);
  scene_.raster->report(warnings);
  Reply reply{.planes = std::vector(bands.size(), Plane(PixelType::uint8, 0))};
  parallel_each(bands.size(), [&](std::size_t i) {
    const int band = bands[i];
    reply.planes[i] = physical_plane(tile.bands.at(band), info.bands[band], tile.mask_of(band), window, value_type());
  });
  return reply;
}

}  // namespace geo::resident
