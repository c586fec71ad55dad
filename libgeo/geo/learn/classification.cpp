#include "geo/learn/classification.hpp"

namespace geo {

Legend Classification::map_legend() const {
  Legend legend = model->legend;
  if (const auto id = coding().unclassified) legend.set({.id = *id, .name = "Unclassified", .colour = 0x303030});
  return legend;
}

std::vector<math::FeatureRule> Classification::feature_rules() const {
  std::vector<math::FeatureRule> rules = model->scaling.rules;
  for (math::FeatureRule& rule : rules) {
    const ModelBand& trained = model->bands[rule.band];
    const Band& given = scene_bands[rule.band];
    rule.gain = given.scale / trained.scale;
    rule.bias = (given.offset - trained.offset) / trained.scale;
  }
  return rules;
}

std::vector<std::int32_t> Classification::class_ids() const {
  std::vector<std::int32_t> ids;
  for (const LandClass& land_class : model->legend) ids.push_back(land_class.id);
  return ids;
}

std::vector<Band> Classification::output_bands() const {
  const MapCoding map = coding();
  std::vector<Band> bands{{.name = "class", .type = map.type, .nodata = map.nodata}};
  const auto add = [&](const std::string& name) {
    bands.push_back({.name = name, .type = PixelType::float32, .nodata = std::nan("")});
  };
  if (confidence) add("confidence");
  if (distance) add("distance");
  if (probabilities) {
    for (const LandClass& land_class : model->legend) add(land_class.label());
  }
  return bands;
}

math::VerdictPlanes Classification::verdict_planes(std::span<void* const> planes, const std::int32_t* ids,
                                                   float* const* shares) const {
  const MapCoding map = coding();
  return {.map = planes[0],
          .map_bytes = static_cast<int>(size_of(map.type)),
          .ids = ids,
          .unclassified = map.unclassified.value_or(map.nodata),
          .reject_distance = reject_distance.value_or(HUGE_VALF),
          .confidence = confidence ? static_cast<float*>(planes[1]) : nullptr,
          .distance = distance ? static_cast<float*>(planes[confidence ? 2 : 1]) : nullptr,
          .probabilities = probabilities ? shares : nullptr};
}

}  // namespace geo
