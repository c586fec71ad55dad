#include "geo/io/products/quality_layers.hpp"

#include "geo/core/text.hpp"

namespace geo::io {

const QualityLayer* find_quality_layer(const std::string& name) {
  static const QualityLayer layers[] = {
      {"QA_PIXEL", {}, {0, 1, 2, 3, 4}},  // Landsat: fill, dilated cloud, cirrus, cloud, shadow
      {"SCL", {0, 1, 3, 8, 9, 10}, {}},   // Sentinel-2: no data, defective, shadow, two kinds of cloud, cirrus
      {"Fmask", {}, {1, 2, 3}},           // HLS: cloud, beside a cloud, shadow
  };
  std::vector<std::string> words = split(casefold(name), "_-. ");
  while (!words.empty() && words.back()[0] >= '0' && words.back()[0] <= '9')
    words.pop_back();  // a resolution or a date
  for (const QualityLayer& layer : layers) {
    if (('_' + join(words, "_")).ends_with('_' + casefold(layer.name))) return &layer;
  }
  return nullptr;
}

}  // namespace geo::io
