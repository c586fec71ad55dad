#include "geo/io/products/quality_layers.hpp"

#include <algorithm>
#include <cmath>

#include "geo/core/text.hpp"

namespace geo::io {

bool Codes::has(double code) const {
  constexpr double beyond_flags = 1LL << 32;
  const std::int64_t flags = std::abs(code) < beyond_flags ? static_cast<std::int64_t>(code) : 0;
  return std::ranges::count(values, code) > 0 || std::ranges::any_of(bits, [&](int bit) { return flags >> bit & 1; });
}

const QualityLayer* find_quality_layer(const std::string& name) {
  static const QualityLayer layers[] = {
      {"QA_PIXEL", {.bits = {1, 2, 3, 4}}, {.bits = {0}}},     // Landsat: dilated cloud, cirrus, cloud, shadow
      {"SCL", {.values = {1, 3, 8, 9, 10}}, {.values = {0}}},  // Sentinel-2: defective, shadow, two clouds, cirrus
      {"Fmask", {.bits = {1, 2, 3}}, {.values = {255}}},       // HLS: cloud, beside a cloud, shadow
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
