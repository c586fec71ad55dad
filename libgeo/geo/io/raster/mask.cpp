#include "geo/io/raster/mask.hpp"

#include <atomic>
#include <filesystem>
#include <utility>

#include "geo/core/parallel.hpp"
#include "geo/io/labels.hpp"
#include "geo/io/products/quality_layers.hpp"
#include "geo/io/raster/aligned_raster.hpp"
#include "geo/io/vector/features.hpp"
#include "geo/io/vector/rasterise.hpp"
#include "geo/scene/band_names.hpp"

namespace geo::io {
namespace {

int band_of(const RasterFile& file, const std::string& wanted, Warnings& warnings) {
  const RasterInfo& info = file.info();
  if (wanted.empty()) {
    if (file.bands_without_alpha().size() > 1)
      warnings.add("the mask {} has {} bands, and the first is used; --mask-band chooses one", info.name,
                   info.bands.size());
    return 0;
  }
  if (const auto band = choose_band(names_of(info.bands), wanted)) return *band;
  throw UsageError("--mask-band {}: the mask {} has {}", wanted, info.name, counted(info.bands.size(), "band"));
}

class RasterMask final : public Mask {
 public:
  RasterMask(MaskSpec spec, const RasterInfo& scene, Warnings& warnings) : name_(spec.path) {
    auto file = std::make_unique<RasterFile>(spec.path);
    const int band = band_of(*file, spec.band, warnings);
    const Band& own = file->info().bands[band];
    const QualityLayer* known = find_quality_layer(own.name);
    if (!known && file->info().bands.size() == 1)
      known = find_quality_layer(std::filesystem::path(file->info().name).stem());
    if (known && spec.values.empty() && spec.bits.empty()) {
      std::tie(spec.values, spec.bits) = std::tie(known->values, known->bits);
      warnings.add("the mask {} is read as {}, to hide cloud and shadow; --mask-values or --mask-bits says otherwise",
                   name_, known->name);
    }
    for (const int bit : spec.bits) {
      if (bit >= 8 * static_cast<int>(size_of(own.type)))
        throw UsageError("--mask-bits {}: the mask {} is of {}, and bits count from 0", bit, name_, name_of(own.type));
      bits_ |= std::int64_t{1} << bit;
    }
    has_codes_ = !spec.values.empty() || !spec.bits.empty();
    values_ = has_codes_ ? spec.values : std::vector<double>{0};
    raster_.emplace(std::move(file), BandRequest{.bands = {band}, .file_nodata = !has_codes_}, scene, thread_count(),
                    warnings);
    if (raster_->map().may_overlap(scene.grid.window())) return;
    throw InputError("the mask {} ({}) does not overlap {} ({})", name_, describe_extent(raster_->file().info().grid),
                     scene.name, describe_extent(scene.grid));
  }

  std::size_t decoder_bytes() const override { return raster_->decoder_bytes(); }

  void apply(Tile& tile) const override {
    Tile mask(tile.window, types_of(raster_->bands()));
    std::ranges::copy(tile.valid, mask.valid.begin());
    raster_->read_into(mask, 0);
    parallel_ranges(tile.valid.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
      Seen seen;
      mask.bands[0].visit([&](const auto* codes) {
        for (std::size_t i = begin; i < end; ++i) {
          if (mask.valid[i] ? hides(codes[i]) : !has_codes_) {
            seen.hid |= std::exchange(tile.valid[i], 0) != 0;
          } else if (mask.valid[i]) {
            seen.add(codes[i]);
          }
        }
      });
      const std::scoped_lock lock(mutex_);
      seen_ = {seen_.hid || seen.hid, std::min(seen_.low, seen.low), std::max(seen_.high, seen.high)};
    });
  }

  void report(Warnings& warnings) const override {
    const char* advice = "--mask-values or --mask-bits says which to hide";
    if (!seen_.hid && seen_.low <= seen_.high) {
      warnings.add("the mask {} hides no pixel; its values run from {} to {}, and {}", name_, seen_.low, seen_.high,
                   advice);
    } else if (!has_codes_ && seen_.low < seen_.high) {
      warnings.add("the mask {} hides only 0 and nodata, though its other values run from {} to {}; {}", name_,
                   seen_.low, seen_.high, advice);
    }
  }

 private:
  /// Whether any pixel was hidden, and the values of those that were not.
  struct Seen {
    bool hid = false;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    void add(double code) { *this = {hid, std::min(low, code), std::max(high, code)}; }
  };

  bool hides(double code) const {
    constexpr double beyond_flags = 1LL << 32;
    return std::ranges::count(values_, code) > 0 ||
           (bits_ != 0 && std::abs(code) < beyond_flags && (static_cast<std::int64_t>(code) & bits_) != 0);
  }

  std::string name_;
  std::optional<AlignedRaster> raster_;
  std::vector<double> values_;
  std::int64_t bits_ = 0;
  bool has_codes_;  // then what the mask does not cover is kept
  mutable std::mutex mutex_;
  mutable Seen seen_;
};

class PolygonMask final : public Mask {
 public:
  PolygonMask(const std::string& path, const std::vector<double>& values, const RasterInfo& scene, Warnings& warnings)
      : name_(path),
        keeps_inside_(std::ranges::count(values, 1) == 0),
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
    if (!hid_ && std::ranges::count(kept, 0) > 0) hid_ = true;
  }

  bool is_outline() const override { return true; }

  void report(Warnings& warnings) const override {
    if (!hid_) warnings.add("the mask {} hides no pixel", name_);
  }

 private:
  std::string name_;
  mutable std::atomic<bool> hid_ = false;
  bool keeps_inside_;
  bool keeps_outside_;
  std::vector<Run> runs_;
};

}  // namespace

std::unique_ptr<Mask> open_mask(const MaskSpec& spec, const RasterInfo& scene, Warnings& warnings) {
  if (!is_vector_file(spec.path)) return std::make_unique<RasterMask>(spec, scene, warnings);
  if (!spec.bits.empty() || !spec.band.empty())
    throw UsageError("--mask-bits and --mask-band are for a raster, and {} is none", spec.path);
  return std::make_unique<PolygonMask>(spec.path, spec.values, scene, warnings);
}

}  // namespace geo::io
