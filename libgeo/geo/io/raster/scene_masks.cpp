// The part of `Scene` that opens its masks: the user's, and its products' quality layers.

#include "geo/catalogue/band_names.hpp"
#include "geo/core/parallel.hpp"
#include "geo/io/raster/mask_codes.hpp"
#include "geo/io/raster/raster_file.hpp"
#include "geo/io/raster/scene.hpp"

namespace geo::io {

Scene::QualityBand Scene::quality_band(BandStack& stack, const Quality& quality) {
  if (!quality.position) return {std::make_unique<RasterFile>(quality.path), 0};
  stack.open({*quality.position});
  return {std::make_unique<RasterFile>(stack.file_of(*quality.position)), stack.entry(*quality.position).band};
}

/// It comes before the bands' files are taken from `stack`, since a mask may be a band of one.
Scene::MaskSources Scene::find_masks(BandStack& stack, const std::vector<int>& chosen, const SceneOptions& options) {
  const MaskSpec& spec = options.mask;
  MaskSources found;
  const std::optional<int> band = spec.path.empty() ? stack.find_mask_band(spec.band) : std::nullopt;
  const bool means_own_layer = spec.path.empty() && !band && (!spec.band.empty() || spec.has_codes());
  if (band) found.users.push_back(quality_band(stack, {.position = band}));

  const auto is_radar = [&](int position) { return is_polarisation(stack.bands()[position].common_name); };
  for (const Delivery& delivery : stack.deliveries()) {
    const Quality& quality = delivery.quality;
    if (means_own_layer && quality) {
      found.users.push_back(quality_band(stack, quality));
      continue;
    }
    const bool is_taken = quality.is_taken || (band && quality.position == band);
    const bool is_of_no_use = !quality.layer && std::ranges::all_of(chosen, is_radar);  // radar sees through clouds
    if (options.keep_clouds || is_taken || is_of_no_use) continue;
    QualityBand own = quality ? quality_band(stack, quality) : QualityBand();
    const QualityLayer* layer = quality && !quality.layer ? quality_layer_of(*own.file, own.band, {}) : quality.layer;
    if (layer) {
      found.clouds.emplace_back(std::move(own), layer);
    } else if (quality.needs_codes) {
      found.unmasked.push_back(&delivery);
    }
  }
  if (spec.path.empty() && found.users.empty() && spec.has_codes())
    throw UsageError("{} needs {} or {}", spec.values.empty() ? option("mask-bits") : option("mask-values"),
                     option("mask"), option("mask-band"));
  return found;
}

void Scene::open_masks(MaskSources sources, const BandStack& stack, const SceneOptions& options, Warnings& warnings) {
  const MaskSpec& spec = options.mask;
  const Readers readers = options.readers.value_or(Readers{thread_count()});
  if (!spec.path.empty()) masks_.push_back(open_mask(spec, info_, readers, warnings));
  for (QualityBand& quality_band : sources.users) {
    paths_.push_back(quality_band.file->path());
    masks_.push_back(open_mask_band(std::move(quality_band.file), quality_band.band, spec, info_, readers, warnings));
  }
  if (!masks_.empty()) user_mask_ = masks_[0].get();
  for (auto& [own, layer] : sources.clouds) {
    paths_.push_back(own.file->path());
    masks_.push_back(open_cloud_mask(std::move(own.file), own.band, *layer, spec.buffer, info_, readers, warnings));
  }
  if (user_mask_ && !user_mask_->is_outline()) return;

  for (const Delivery* delivery : sources.unmasked) {
    const Fact<Product>& product = delivery->product;
    std::string cause;
    if (const Quality& quality = delivery->quality; quality) {
      const std::string layer = quality.position ? "the band " + stack.bands()[*quality.position].name : quality.path;
      cause = fmt::format(
          "{} seems to mark the clouds of {}, and its codes are not known; say which to hide with {} or {}, or give {}",
          layer, delivery->name, option("mask-values"), option("mask-bits"), option("clouds", "keep"));
    } else if (product && product->quality && product->needs_quality && stack.is_as_delivered(*delivery)) {
      cause = fmt::format("{} has no {} layer, so its clouds would be mapped as land; download that, or give {}",
                          delivery->name, product->quality->name, option("clouds", "keep"));
    }
    if (cause.empty()) continue;
    if (options.refuses_doubts) throw InputError("{}", cause);
    warnings.add_reading("{}", cause);
  }
}

}  // namespace geo::io
