// The masks that rasters and polygons make.

#include <atomic>
#include <filesystem>

#include "geo/catalogue/band_names.hpp"
#include "geo/core/findings.hpp"
#include "geo/core/parallel.hpp"
#include "geo/io/labels.hpp"
#include "geo/io/raster/aligned_raster.hpp"
#include "geo/io/raster/common_grid.hpp"
#include "geo/io/raster/mask.hpp"
#include "geo/io/raster/mask_codes.hpp"
#include "geo/io/raster/stored_file.hpp"
#include "geo/io/vector/features.hpp"
#include "geo/io/vector/rasterise.hpp"

namespace geo::io {
namespace {

/// How far beyond the scene a mask is read, since a cloud just outside a crop has a fringe within it. The margin is
/// whole blocks of most files, so that the mask is read on the same lattice.
int margin_for(int buffer, const RasterInfo& scene, const RasterInfo& mask) {
  constexpr int usual_blocks = 2048;
  if (buffer == 0 || !scene.grid.georeferenced() || !mask.grid.georeferenced()) return 0;
  const Window around = scene.grid.window().grown(buffer);
  const Window footprint = footprint_on(scene.grid.crop(around), mask);
  const bool stays_within = intersection(footprint, {buffer, buffer, scene.grid.width, scene.grid.height}) == footprint;
  return stays_within ? 0 : usual_blocks;
}

class RasterMask final : public Mask {
 public:
  /// The codes are those of `rule` if there is one, or else of `spec`.
  RasterMask(std::unique_ptr<RasterFile> file, int band, const MaskSpec& spec, const QualityLayer::Rule* rule,
             const RasterInfo& scene, Readers readers, Warnings& warnings)
      : Mask(scene.grid),
        name_(file->info().name),
        type_(file->info().bands[band].type),
        hiding_(rule ? rule->hidden : Codes{spec.values, spec.bits}),
        fill_(rule ? rule->fill : Codes{}),
        has_codes_(!hiding_.empty()),
        is_watched_(!rule || !spec.path.empty()) {
    for (const int bit : hiding_.bits) {
      if (bit < 8 * static_cast<int>(size_of(type_))) continue;
      if (rule)
        throw InputError("{} is of {}, which cannot hold its product's codes; give {}, or a {}", name_, name_of(type_),
                         option("clouds", "keep"), option("mask"));
      throw UsageError("{}: the mask {} is of {}, and bits count from 0", option("mask-bits", bit), name_,
                       name_of(type_));
    }
    if (!has_codes_) hiding_.values = {0};
    buffer_ = has_codes_ ? spec.buffer : 0;
    is_cloud_mask_ = rule != nullptr;
    margin_ = margin_for(buffer_, scene, file->info());
    const RasterInfo frame{scene.name, margin_ > 0 ? scene.grid.crop(scene.grid.window().grown(margin_)) : scene.grid};
    raster_.emplace(std::move(file), BandRequest{.bands = {band}, .file_nodata = !has_codes_}, frame, readers,
                    warnings);
    if (raster_->map().may_overlap(in_frame(scene.grid.window()))) return;
    throw InputError("the mask {} ({}) does not overlap {} ({})", name_, describe_extent(raster_->file().info().grid),
                     scene.name, describe_extent(scene.grid));
  }

  void report(Warnings& warnings) const override {
    const std::string advice = fmt::format("{} or {} says which to hide", option("mask-values"), option("mask-bits"));
    if (!seen_.hid && seen_.low <= seen_.high) {
      warnings.add("the mask {} hides no pixel; its values run from {} to {}, and {}", name_, seen_.low, seen_.high,
                   advice);
    } else if (!has_codes_ && seen_.low < seen_.high) {
      warnings.add("the mask {} hides only 0 and nodata, though its other values run from {} to {}; {}", name_,
                   seen_.low, seen_.high, advice);
    }
  }

  void exchange(Findings& findings) const override { findings.exchange(seen_); }

  const StoredMask* stored() const override {
    const bool is_unsigned = type_ == PixelType::uint8 || type_ == PixelType::uint16;
    if (is_watched_ || !has_codes_ || buffer_ > 0 || !is_unsigned || !StoredFile::suits(*raster_)) return nullptr;
    std::call_once(has_stored_, [&] {
      const int band = raster_->request().bands[0];
      stored_.file = std::make_shared<StoredFile>(*raster_, band);
      stored_.offset = stored_.file->offset_of(band);
      for (int code = 0; code <= largest_of(type_); ++code)
        stored_.keeps.push_back(hiding_.has(code) || fill_.has(code) ? 0 : 1);
    });
    return &stored_;
  }

  int margin() const { return margin_; }

 private:
  friend class LayerMask;

  /// Whether any pixel was hidden, and the values of those that were not.
  struct Seen {
    bool hid = false;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
  };

  Window in_frame(const Window& window) const {
    return {window.col + margin_, window.row + margin_, window.width, window.height};
  }

  std::size_t code_bytes() const override { return size_of(type_); }
  std::size_t reader_bytes() const override { return raster_->decoder_bytes(); }

  /// Gives `effect` to the pixels that have one of `wanted`. Whole numbers go by vectors, a pass for each value.
  template <class T>
  static void mark(const T* codes, std::size_t count, const Codes& wanted, Effect effect, Effect* to) {
    const auto where = [=](auto test) {
      std::transform(codes, codes + count, to, to, [=](T code, Effect own) { return test(code) ? effect : own; });
    };
    if constexpr (std::is_floating_point_v<T>) {
      where([&](T code) { return wanted.has(code); });
    } else {
      T bits = 0;
      for (const int bit : wanted.bits) bits |= static_cast<T>(1U << bit);
      if (bits != 0) where([=](T code) { return (code & bits) != 0; });
      for (const Codes::Field field : wanted.fields) where([=](T code) { return (code & field.bits) == field.value; });
      for (const double value : wanted.values) {
        const auto own =
            static_cast<T>(std::clamp<double>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
        if (own == value) where([=](T code) { return code == own; });
      }
    }
  }

  Buffer<Effect> effects(const Tile& wanted) const override {
    Tile mask(in_frame(wanted.window), {{type_}});
    std::ranges::copy(wanted.valid, mask.valid.begin());
    raster_->read_into(mask, 0);
    Buffer<Effect> result(mask.valid.size());
    parallel_ranges(result.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
      mask.bands[0].visit([&]<class T>(const T* codes) {
        const Effect absent = has_codes_ ? kept : hidden;
        const std::uint8_t* valid = mask.valid.data();
        Effect* to = result.data();
        std::fill(to + begin, to + end, kept);
        mark(codes + begin, end - begin, hiding_, hidden, to + begin);
        mark(codes + begin, end - begin, fill_, fill, to + begin);
        std::transform(to + begin, to + end, valid + begin, to + begin,
                       [=](Effect effect, std::uint8_t is_there) { return is_there ? effect : absent; });
        if (!is_watched_) return;
        Seen seen;
        for (std::size_t i = begin; i < end; ++i) {
          seen.hid |= to[i] != kept && wanted.valid[i];
          if (to[i] == kept && valid[i])
            seen = {seen.hid, std::min<double>(seen.low, codes[i]), std::max<double>(seen.high, codes[i])};
        }
        const std::scoped_lock lock(mutex_);
        seen_ = {seen_.hid || seen.hid, std::min(seen_.low, seen.low), std::max(seen_.high, seen.high)};
      });
    });
    return result;
  }

  std::string name_;
  PixelType type_;
  Codes hiding_;
  Codes fill_;
  bool has_codes_;   // then what the mask does not cover is kept
  bool is_watched_;  // a mask that the user gave may be a mistake
  std::optional<AlignedRaster> raster_;
  mutable std::mutex mutex_;
  mutable Seen seen_;
  mutable std::once_flag has_stored_;
  mutable StoredMask stored_;
};

/// A quality layer that has a band for each kind of cloud.
class LayerMask final : public Mask {
 public:
  LayerMask(const RasterFile& file, const QualityLayer& layer, int buffer, const RasterInfo& scene, Readers readers,
            Warnings& warnings)
      : Mask(scene.grid) {
    for (const QualityLayer::Rule& rule : layer.rules) {
      if (rule.band >= std::ssize(file.info().bands))
        throw InputError("{} has fewer bands than a {} layer has; give {}, or a {}", file.info().name, layer.name,
                         option("clouds", "keep"), option("mask"));
      bands_.push_back(std::make_unique<RasterMask>(std::make_unique<RasterFile>(file), rule.band,
                                                    MaskSpec{.buffer = buffer}, &rule, scene, readers, warnings));
    }
    is_cloud_mask_ = true;
    buffer_ = buffer;
    margin_ = bands_[0]->margin();
  }

  void report(Warnings& /*warnings*/) const override {}

 private:
  Buffer<Effect> effects(const Tile& wanted) const override {
    Buffer<Effect> all = bands_[0]->effects(wanted);
    for (const auto& band : std::span(bands_).subspan(1))
      std::ranges::transform(all, band->effects(wanted), all.begin(),
                             [](Effect a, Effect b) { return std::max(a, b); });
    return all;
  }
  std::size_t code_bytes() const override { return bands_[0]->code_bytes() + sizeof(Effect); }
  std::size_t reader_bytes() const override { return bands_.size() * bands_[0]->reader_bytes(); }

  std::vector<std::unique_ptr<RasterMask>> bands_;
};

class PolygonMask final : public Mask {
 public:
  PolygonMask(const MaskSpec& spec, const RasterInfo& scene, Warnings& warnings)
      : Mask(scene.grid),
        name_(spec.path),
        inside_(std::ranges::count(spec.values, 1) == 0 ? kept : hidden),
        outside_(!spec.values.empty() && std::ranges::count(spec.values, 0) == 0 ? kept : hidden) {
    if (inside_ == kept && outside_ == kept) {
      throw UsageError("polygons have no codes for {}; give 1 to hide their inside, or nothing to keep only that",
                       option("mask-values"));
    }
    buffer_ = spec.values.empty() ? 0 : spec.buffer;
    margin_ = buffer_;
    std::vector<FeatureTable> layers = read_layers({.paths = {name_}});
    if (layers.size() > 1)
      throw UsageError("the mask {} has several layers; save the one that you mean by itself", name_);
    FeatureTable& table = layers[0];
    const Extent extent = table.extent();
    table.move_onto(scene, warnings);
    for (const Feature& feature : table.features) {
      for (const Shape& shape : feature.shapes) rasterise(shape, scene.grid.window().grown(margin_), 0, runs_);
    }
    if (runs_.empty() && outside_ == hidden) {
      throw InputError("the mask {} ({}) holds no pixel of {} ({})", name_, describe_extent(extent, table.crs),
                       scene.name, describe_extent(scene.grid));
    }
    std::ranges::sort(runs_);
  }

  bool is_outline() const override { return true; }

  void report(Warnings& warnings) const override {
    if (!hid_) warnings.add("the mask {} hides no pixel", name_);
  }
  void exchange(Findings& findings) const override { findings.exchange(hid_); }

 private:
  Buffer<Effect> effects(const Tile& wanted) const override {
    Buffer<Effect> result(wanted.window.pixels(), outside_);
    for_each_run(runs_, wanted.window,
                 [&](std::size_t first, int length, int) { std::fill_n(&result[first], length, inside_); });
    if (!hid_ && std::ranges::count(result, hidden) > 0) hid_ = true;
    return result;
  }

  std::string name_;
  mutable std::atomic<bool> hid_ = false;
  Effect inside_;
  Effect outside_;
  std::vector<Run> runs_;
};

}  // namespace

std::unique_ptr<Mask> open_mask(const MaskSpec& spec, const RasterInfo& scene, Readers readers, Warnings& warnings) {
  if (is_vector_file(spec.path)) {
    if (!spec.bits.empty() || !spec.band.empty())
      throw UsageError("{} and {} are for a raster, and {} is none", option("mask-bits"), option("mask-band"),
                       spec.path);
    if (!spec.has_codes()) check_name_of_plain_mask(spec.path);
    return std::make_unique<PolygonMask>(spec, scene, warnings);
  }
  auto file = std::make_unique<RasterFile>(spec.path);
  const QualityLayer* layer =
      file->info().bands.size() > 1 && spec.band.empty() ? quality_layer_of(*file, std::nullopt, spec) : nullptr;
  if (layer) return std::make_unique<LayerMask>(*file, *layer, spec.buffer, scene, readers, warnings);
  const int band = band_of_mask(*file, spec);
  return open_mask_band(std::move(file), band, spec, scene, readers, warnings);
}

std::unique_ptr<Mask> open_mask_band(std::unique_ptr<RasterFile> file, int band, const MaskSpec& spec,
                                     const RasterInfo& scene, Readers readers, Warnings& warnings) {
  const QualityLayer* layer = quality_layer_of(*file, band, spec);
  if (layer) {
    warnings.add_reading("the mask {} is read as {}, to hide cloud and shadow; {} or {} says otherwise",
                         file->info().name, layer->name, option("mask-values"), option("mask-bits"));
  } else if (!spec.has_codes()) {
    check_plain_mask(*file, band);
  }
  return std::make_unique<RasterMask>(std::move(file), band, spec, layer ? layer->rules.data() : nullptr, scene,
                                      readers, warnings);
}

std::unique_ptr<Mask> open_outline(const std::string& path, const RasterInfo& scene, Warnings& warnings) {
  return std::make_unique<PolygonMask>(MaskSpec{path}, scene, warnings);
}

std::unique_ptr<Mask> open_cloud_mask(std::unique_ptr<RasterFile> file, int band, const QualityLayer& layer, int buffer,
                                      const RasterInfo& scene, Readers readers, Warnings& warnings) {
  if (layer.rules.size() > 1) return std::make_unique<LayerMask>(*file, layer, buffer, scene, readers, warnings);
  return std::make_unique<RasterMask>(std::move(file), band, MaskSpec{.buffer = buffer}, layer.rules.data(), scene,
                                      readers, warnings);
}

}  // namespace geo::io
