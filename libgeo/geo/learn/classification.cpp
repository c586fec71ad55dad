#include "geo/learn/classification.hpp"
#include "geo/features/step.hpp"
#include "geo/learn/methods.hpp"
#include "geo/learn/statistics.hpp"

namespace geo {
namespace {

constexpr Colour dark_grey = 0x303030;

}  // namespace

void MapRules::check(const Recipe& recipe, bool has_quantities) const {
  const Method::About& method = method_of(recipe).about;
  const std::string subject = has_quantities ? method.name + " on quantities" : method.name;
  const auto refuse = [&](bool is_asked, const char* name, const std::string& instead) {
    if (is_asked) throw UsageError("{} has no meaning for {}{}", option(name), subject, instead);
  };
  const auto refuse_distances = [&](const std::string& instead) {
    refuse(distance, "distance", instead);
    refuse(reject_distance.has_value(), "reject-distance", instead);
  };
  if (has_quantities || !method.probabilities) {
    const std::string instead = has_quantities ? "" : fmt::format(", which gives a {}", option("distance"));
    refuse(confidence, "confidence", instead);
    refuse(probabilities, "probabilities", instead);
    refuse(min_confidence.has_value(), "min-confidence", instead);
  }
  if (has_quantities) {
    refuse_distances("");
    refuse(majority > 0, "majority", "");
    refuse(deviations && !method.deviations, "deviation", "; knn and random-forest give one");
  }
  if (!method.distance)
    refuse_distances(fmt::format("; it has {} and {}", option("confidence"), option("min-confidence")));
  refuse(reject_level && !method.chi_square, "reject-level", "");
  if (method.chi_square && recipe.number("balance") > 0) {
    const std::string instead = fmt::format(
        " with {}, which may choose a class whose distance is not kept; leave {} out, since equal priors favour rare "
        "classes too",
        option("balance"), option("balance"));
    refuse_distances(instead);
    refuse(reject_level.has_value(), "reject-level", instead);
  }
  if (reject_level && reject_distance)
    throw UsageError("{} is in place of {}", option("reject-level"), option("reject-distance"));
}

std::vector<Band> MapRules::bands(const ModelSize& size, const MapCoding& coding) const {
  if (size.quantities > 0) return std::vector(size.quantities * (deviations ? 2 : 1), computed_band(""));
  std::vector<Band> all{{.name = "class", .type = coding.type, .nodata = coding.nodata}};
  if (confidence) all.push_back(computed_band("confidence"));
  if (distance) all.push_back(computed_band("distance"));
  if (probabilities) all.insert(all.end(), size.classes, computed_band(""));
  return all;
}

std::vector<Filtering> MapRules::filters(const std::vector<Band>& output) const {
  if (majority == 0) return {};
  const Filter filter{.kind = FilterKind::majority, .size = majority};
  return {{filter, output}};
}

int Classification::method_halo() const { return method_of(model->recipe).halo(model->recipe); }

MapCoding Classification::coding() const {
  const bool rejects = rules.reject_distance || rules.reject_level || rules.min_confidence;
  return choose_coding(model->legend, rejects || method_of(model->recipe).about.abstains);
}

Legend Classification::map_legend() const {
  Legend legend = model->legend;
  if (const auto id = coding().unclassified) legend.set({.id = *id, .name = "Unclassified", .colour = dark_grey});
  return legend;
}

Scaling Classification::scaling() const {
  Scaling scaled = model->scaling;
  const std::vector<Band> trained = model->inputs();
  const std::vector<Band> given = input_bands();
  for (math::FeatureRule& rule : scaled.rules) {
    rule.gain = given[rule.band].scale / trained[rule.band].scale;
    rule.bias = (given[rule.band].offset - trained[rule.band].offset) / trained[rule.band].scale;
  }
  return scaled;
}

std::vector<std::int32_t> Classification::class_ids() const {
  std::vector<std::int32_t> ids;
  for (const LandClass& land_class : model->legend) ids.push_back(land_class.id);
  return ids;
}

std::vector<Band> Classification::output_bands() const {
  const std::vector<std::string> names = model->quantities.empty() ? model->legend.labels() : model->quantities;
  std::vector<Band> bands = rules.bands(model->size(), coding());
  const std::span listed = std::span(bands).subspan(first_listed_band());
  for (std::size_t index = 0; index < listed.size(); ++index) listed[index].name = names[index % names.size()];
  return bands;
}

math::Decider Classification::decider(std::span<void* const> planes, const std::int32_t* ids,
                                      float* const* listed) const {
  if (const std::size_t count = model->quantities.size())
    return {.estimates = listed, .deviations = rules.deviations ? listed + count : nullptr};
  const MapCoding map = coding();
  std::optional<float> reject_distance = rules.reject_distance;
  if (rules.reject_level) reject_distance = chi_square_distance(*rules.reject_level, model->scaling.features());
  return {.map = planes[0],
          .map_bytes = static_cast<int>(size_of(map.type)),
          .ids = ids,
          .unclassified = map.unclassified.value_or(map.nodata),
          .reject_distance = reject_distance.value_or(HUGE_VALF),
          .min_confidence = rules.min_confidence.value_or(0),
          .confidence = rules.confidence ? static_cast<float*>(planes[1]) : nullptr,
          .distance = rules.distance ? static_cast<float*>(planes[rules.confidence ? 2 : 1]) : nullptr,
          .probabilities = rules.probabilities ? listed : nullptr};
}

}  // namespace geo
