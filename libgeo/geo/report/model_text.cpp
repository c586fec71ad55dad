#include "geo/report/model_text.hpp"

#include <fmt/ranges.h>
#include "geo/core/text.hpp"
#include "geo/learn/methods.hpp"

namespace geo {
namespace {

/// Areas are given to a millionth of a hectare, so that the order of their sums does not show.
constexpr double steps_per_hectare = 1e6;

/// As it would be typed.
std::string as_text(const Json& value) {
  if (value.is_array()) return fmt::format("{}", fmt::join(value.get<std::vector<int>>(), ","));
  return value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace

std::string describe_recipe(const Recipe& recipe) {
  std::vector<std::string> parts;
  const Json settings = recipe_json(recipe);
  for (const auto& [name, value] : settings.items()) {
    if (value.is_null() || value.empty() || (name == "balance" && value == 0)) continue;
    parts.push_back((name == "method" || name == "metric" ? "" : name == "k" ? "k = " : name + ' ') + as_text(value));
  }
  if (recipe.is_of_parcels) parts.emplace_back("of parcels");
  return join(parts);
}

Json recipe_json(const Recipe& recipe) {
  Json json = {{"method", recipe.method}};
  for (const MethodOption* option : method_of(recipe).about.options) {
    const std::string name(option->name);
    const std::string& value = recipe.options.at(name);
    json[name] = option->kind == MethodOption::Kind::integers ? Json(recipe.integers(name))
                 : recipe.number(name)                        ? Json::parse(value)
                                                              : Json(value);
  }
  json["denoise"] = recipe.spatial.denoise > 0 ? Json(recipe.spatial.denoise) : Json();
  json["context"] = recipe.spatial.context;
  if (recipe.majority > 0) json["majority"] = *recipe.majority;
  return json;
}

std::vector<std::pair<std::string, std::string>> model_settings(const Model& model) {
  Json recipe = recipe_json(model.recipe);
  recipe["samples"] = model.sample_count();
  std::vector<std::pair<std::string, std::string>> settings;
  for (const auto& [name, value] : recipe.items()) {
    if (!value.empty()) settings.emplace_back(name, as_text(value));
  }
  return settings;
}

std::vector<std::string> typed_recipe(const Model& model) {
  const Json usual = recipe_json(method_of(model.recipe).complete({model.recipe.method}, model.size()));
  const Json json = recipe_json(model.recipe);
  std::vector<std::string> words;
  for (const auto& [name, value] : json.items()) {
    if (name == "method" || value != usual.value(name, Json()))
      words.insert(words.end(), {flag_of(name), as_text(value)});
  }
  return words;
}

std::vector<std::pair<std::string, double>> importances_of(const Model& model) {
  const std::vector<std::string> names = model.feature_names();
  std::vector<std::pair<std::string, double>> shares(model.importances.size());
  for (std::size_t i = 0; i < shares.size(); ++i) shares[i] = {names[i], model.importances[i]};
  std::ranges::stable_sort(shares, std::greater(), &std::pair<std::string, double>::second);
  return shares;
}

std::vector<ClassEntry> class_entries(const Model& model, const Legend& legend, const Census* census) {
  std::vector<ClassEntry> classes;
  for (const LandClass& land_class : legend) {
    ClassEntry entry{land_class};
    if (model.legend.find(land_class.id)) entry.samples = model.class_sizes[model.legend.index_of(land_class.id)];
    if (census) entry.pixels = census->of(land_class.id).pixels;
    if (census && census->knows_areas())
      entry.hectares = std::round(census->of(land_class.id).hectares * steps_per_hectare) / steps_per_hectare;
    classes.push_back(entry);
  }
  return classes;
}

Json classes_json(const std::vector<ClassEntry>& classes) {
  Json list = Json::array();
  for (const ClassEntry& entry : classes) {
    const LandClass& land_class = entry.land_class;
    list.push_back({{"id", land_class.id},
                    {"name", land_class.label()},
                    {"color", to_hex(land_class.shade())},
                    {"samples", entry.samples}});
    if (entry.pixels) list.back().update({{"pixels", *entry.pixels}, {"area_ha", or_null(entry.hectares)}});
  }
  return list;
}

Signatures in_physical_units(Signatures signatures, const std::vector<Band>& bands) {
  for (Signatures::Spectrum& spectrum : signatures.classes) {
    for (std::size_t band = 0; band < bands.size(); ++band) {
      spectrum.mean[band] = spectrum.mean[band] * bands[band].scale + bands[band].offset;
      spectrum.deviation[band] *= std::abs(bands[band].scale);
    }
  }
  return signatures;
}

}  // namespace geo
