#include "geo/io/raster/mask.hpp"

#include "geo/core/parallel.hpp"
#include "geo/io/labels.hpp"
#include "geo/io/raster/aligned_raster.hpp"
#include "geo/io/vector/features.hpp"
#include "geo/io/vector/rasterise.hpp"

namespace geo::io {
namespace {

class RasterMask final : public Mask {
 public:
  RasterMask(const std::string& path, const std::vector<double>& values, const RasterInfo& scene, Warnings& warnings)
      : raster_(std::make_unique<RasterFile>(path), {.bands = {0}, .file_nodata = values.empty()}, scene,
                thread_count(), warnings),
        hidden_(values.empty() ? std::vector<double>{0} : values),
        keeps_unknown_(!values.empty()) {
    if (raster_.map().may_overlap(scene.grid.window())) return;
    throw InputError("the mask {} ({}) does not overlap {} ({})", path, describe_extent(raster_.file().info().grid),
                     scene.name, describe_extent(scene.grid));
  }

  std::size_t decoder_bytes() const override { return raster_.decoder_bytes(); }

  void apply(Tile& tile) const override {
    Tile mask(tile.window, types_of(raster_.bands()));
    std::ranges::copy(tile.valid, mask.valid.begin());
    raster_.read_into(mask, 0);
    parallel_ranges(tile.valid.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
      mask.bands[0].visit([&](const auto* codes) {
        for (std::size_t i = begin; i < end; ++i) {
          const bool kept =
              mask.valid[i] ? std::ranges::count(hidden_, static_cast<double>(codes[i])) == 0 : keeps_unknown_;
          tile.valid[i] &= kept ? 1 : 0;
        }
      });
    });
  }

 private:
  AlignedRaster raster_;
  std::vector<double> hidden_;
  bool keeps_unknown_;
};

class PolygonMask final : public Mask {
 public:
  PolygonMask(const std::string& path, const std::vector<double>& values, const RasterInfo& scene, Warnings& warnings)
      : keeps_inside_(std::ranges::count(values, 1) == 0),
        keeps_outside_(!values.empty() && std::ranges::count(values, 0) == 0) {
    if (keeps_inside_ && keeps_outside_) {
      throw UsageError(
          "polygons have no codes for --mask-values; give 1 to hide their inside, or nothing to keep only that");
    }
    std::vector<FeatureTable> layers = read_layers({.paths = {path}});
    if (layers.size() > 1)
      throw UsageError("the mask {} has several layers; save the one that you mean by itself", path);
    FeatureTable& table = layers[0];
    const Extent extent = table.extent();
    table.move_onto(scene, warnings);
    for (const Feature& feature : table.features) {
      for (const Shape& shape : feature.shapes) rasterise(shape, scene.grid.window(), 0, runs_);
    }
    if (runs_.empty() && !keeps_outside_) {
      throw InputError("the mask {} ({}) holds no pixel of {} ({})", path, describe_extent(extent, table.crs),
                       scene.name, describe_extent(scene.grid));
    }
    std::ranges::sort(runs_);
  }

  void apply(Tile& tile) const override {
    std::vector<std::uint8_t> kept(tile.valid.size(), keeps_outside_ ? 1 : 0);
    for_each_run(runs_, tile.window,
                 [&](std::size_t first, int length, int) { std::fill_n(&kept[first], length, keeps_inside_ ? 1 : 0); });
    for (std::size_t i = 0; i < kept.size(); ++i) tile.valid[i] &= kept[i];
  }

 private:
  bool keeps_inside_;
  bool keeps_outside_;
  std::vector<Run> runs_;
};

}  // namespace

std::unique_ptr<Mask> open_mask(const std::string& path, const std::vector<double>& values, const RasterInfo& scene,
                                Warnings& warnings) {
  if (is_vector_file(path)) return std::make_unique<PolygonMask>(path, values, scene, warnings);
  return std::make_unique<RasterMask>(path, values, scene, warnings);
}

}  // namespace geo::io
