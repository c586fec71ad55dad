#include "geo/learn/classification.hpp"
#include "geo/learn/methods.hpp"

namespace geo {
namespace {

constexpr Colour dark_grey = 0x303030;

}  // namespace

MapCoding Classification::coding() const {
  return choose_coding(model->legend, reject_distance || min_confidence || method_of(model->recipe).about.abstains);
}

Legend Classification::map_legend() const {
  Legend legend = model->legend;
  if (const auto id = coding().unclassified) legend.set({.id = *id, .name = "Unclassified", .colour = dark_grey});
  return legend;
}

std::vector<Filtering> Classification::filters_after() const {
  if (majority == 0) return {};
  const Filter filter{.kind = FilterKind::majority, .size = majority};
  return {{filter, output_bands()}};
}

Scaling Classification::scaling() const {
  Scaling own = model->scaling;
  const std::vector<Band> trained = model->inputs();
  const std::vector<Band> given = input_bands();
  for (math::FeatureRule& rule : own.rules) {
    rule.gain = given[rule.band].scale / trained[rule.band].scale;
    rule.bias = (given[rule.band].offset - trained[rule.band].offset) / trained[rule.band].scale;
  }
  return own;
}

std::vector<std::int32_t> Classification::class_ids() const {
  std::vector<std::int32_t> ids;
  for (const LandClass& land_class : model->legend) ids.push_back(land_class.id);
  return ids;
}

std::vector<Band> Classification::output_bands() const {
  std::vector<Band> bands;
  const auto add = [&](const std::string& name) {
    bands.push_back({.name = name, .type = PixelType::float32, .nodata = std::nan("")});
  };
  if (!model->quantities.empty()) {
    std::ranges::for_each(model->quantities, add);
    if (deviations) std::ranges::for_each(model->quantities, add);
    return bands;
  }
  const MapCoding map = coding();
  bands.push_back({.name = "class", .type = map.type, .nodata = map.nodata});
  if (confidence) add("confidence");
  if (distance) add("distance");
  if (probabilities) {
    for (const LandClass& land_class : model->legend) add(land_class.label());
  }
  return bands;
}

math::Decider Classification::decider(std::span<void* const> planes, const std::int32_t* ids,
                                      float* const* listed) const {
  if (const std::size_t count = model->quantities.size())
    return {.estimates = listed, .deviations = deviations ? listed + count : nullptr};
  const MapCoding map = coding();
  return {.map = planes[0],
          .map_bytes = static_cast<int>(size_of(map.type)),
          .ids = ids,
          .unclassified = map.unclassified.value_or(map.nodata),
          .reject_distance = reject_distance.value_or(HUGE_VALF),
          .min_confidence = min_confidence.value_or(0),
          .confidence = confidence ? static_cast<float*>(planes[1]) : nullptr,
          .distance = distance ? static_cast<float*>(planes[confidence ? 2 : 1]) : nullptr,
          .probabilities = probabilities ? listed : nullptr};
}

}  // namespace geo
