#include "model_summary.hpp"

#include <fmt/ranges.h>
#include <filesystem>
#include <numeric>

#include "geo/core/text.hpp"
#include "geo/learn/methods.hpp"
#include "geo/learn/names.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/scene/band_names.hpp"

namespace landsift {
namespace {

std::string count_text(std::uint64_t count) { return geo::with_commas(static_cast<double>(count)); }

void summarise_left_out(Summary& summary, const geo::Samples& samples) {
  const std::uint64_t not_drawn = std::reduce(samples.labelled.begin(), samples.labelled.end()) - samples.values.rows;
  summary.json["left_out"] = {{"on_nodata", samples.on_nodata}, {"not_drawn", not_drawn}};
  std::vector<std::string> reasons;
  if (samples.on_nodata > 0)
    reasons.push_back(geo::counted(samples.on_nodata, "labelled pixel") + " on nodata or masked");
  if (not_drawn > 0) reasons.push_back(geo::counted(not_drawn, "labelled pixel") + " not drawn");
  if (!reasons.empty()) summary.text += fmt::format("Left out: {}\n", geo::join(reasons));
}

void summarise_forest(Summary& summary, const geo::Model& model) {
  summary.json["out_of_bag_accuracy"] = model.out_of_bag ? Json(*model.out_of_bag) : Json();
  summary.text +=
      fmt::format("Out of bag: {} right; neighbouring samples make this optimistic\n", geo::percent(model.out_of_bag));
  std::vector<std::string> first;
  for (const auto& [name, share] : importances_of(model)) {
    summary.json["importances"].push_back({{"name", name}, {"importance", share}});
    if (first.size() < 10) first.push_back(name + ' ' + geo::percent(share));
  }
  summary.text += fmt::format("Importance: {}\n", geo::join(first));
}

/// As it would be typed.
std::string plain(const Json& value) {
  if (value.is_array()) return fmt::format("{}", fmt::join(value.get<std::vector<int>>(), ","));
  return value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace

std::string describe_recipe(const geo::Recipe& recipe) {
  std::vector<std::string> parts;
  const Json settings = recipe_json(recipe);
  for (const auto& [name, value] : settings.items()) {
    if (value.is_null() || value.empty()) continue;
    parts.push_back((name == "method" || name == "metric" ? "" : name == "k" ? "k = " : name + ' ') + plain(value));
  }
  return geo::join(parts);
}

Json recipe_json(const geo::Recipe& recipe) {
  Json json = {{"method", recipe.method}};
  for (const geo::MethodOption* option : geo::method_of(recipe).about.options) {
    const std::string name(option->name);
    const std::string& value = recipe.options.at(name);
    json[name] = option->kind == geo::MethodOption::Kind::choice ? Json(value) : Json::parse(value);
  }
  json["denoise"] = recipe.spatial.denoise > 0 ? Json(recipe.spatial.denoise) : Json();
  json["context"] = recipe.spatial.context;
  return json;
}

Settings settings_with(const Context& context, const geo::Model& model) {
  Settings settings = context.settings();
  Json recipe = recipe_json(model.recipe);
  recipe["samples"] = model.sample_count();
  for (const auto& [name, value] : recipe.items()) {
    const bool given = std::ranges::count(settings, name, &Settings::value_type::first) > 0;
    if (!given && !value.empty()) settings.emplace_back(name, plain(value));
  }
  return settings;
}

std::vector<std::pair<std::string, double>> importances_of(const geo::Model& model) {
  const std::vector<std::string> names = model.feature_names();
  std::vector<std::pair<std::string, double>> shares(model.importances.size());
  for (std::size_t i = 0; i < shares.size(); ++i) shares[i] = {names[i], model.importances[i]};
  std::ranges::stable_sort(shares, std::greater(), &std::pair<std::string, double>::second);
  return shares;
}

void summarise_bands(Summary& summary, const geo::io::Scene& scene) {
  const std::vector<std::string>& sources = scene.band_sources();
  const bool one_file = std::ranges::count(sources, sources[0]) == std::ssize(sources);
  summary.json.update({{"scene_width", scene.info().grid.width}, {"scene_height", scene.info().grid.height}});
  std::vector<std::string> labels;
  for (int band = 0; band < std::ssize(sources); ++band) {
    const std::string& name = scene.info().bands[band].name;
    summary.json["bands"].push_back({{"name", name}, {"file", sources[band]}});
    const std::string label = one_file ? name : std::filesystem::path(sources[band]).filename().string();
    if (!label.empty() && (labels.empty() || labels.back() != label)) labels.push_back(label);
  }
  summary.text += fmt::format("Scene:    {} × {} pixels, {}{}\n", scene.info().grid.width, scene.info().grid.height,
                              geo::counted(sources.size(), "band"),
                              labels.empty() || labels.size() > 30 ? "" : ": " + geo::join(labels));
}

void summarise_model(Summary& summary, const geo::Model& model, const geo::Legend& legend, const geo::Samples* samples,
                     const geo::Census* census) {
  summary.json.update(recipe_json(model.recipe));
  summary.json["samples"] = model.sample_count();
  summary.text +=
      fmt::format("Model:    {}; {}\n", describe_recipe(model.recipe), geo::counted(model.sample_count(), "sample"));
  if (!model.importances.empty()) summarise_forest(summary, model);
  if (samples) summarise_left_out(summary, *samples);

  geo::TextRows rows{{"id", "class", "samples"}};
  if (census) rows[0].insert(rows[0].end(), {"pixels", "share", census->knows_areas() ? "area, ha" : ""});
  const std::vector<std::size_t>& sizes = model.class_sizes;
  for (const geo::LandClass& land_class : legend) {
    const std::size_t size = model.legend.find(land_class.id) ? sizes[model.legend.index_of(land_class.id)] : 0;
    Json entry = {{"id", land_class.id},
                  {"name", land_class.label()},
                  {"color", geo::to_hex(land_class.shade())},
                  {"samples", size}};
    auto& row = rows.emplace_back(std::vector{std::to_string(land_class.id), land_class.name, count_text(size)});
    if (census) {
      const geo::Census::Cover cover = census->of(land_class.id);
      entry["pixels"] = cover.pixels;
      entry["area_ha"] = census->knows_areas() ? Json(std::round(cover.hectares * 1e6) / 1e6) : Json();
      row.insert(row.end(),
                 {count_text(cover.pixels),
                  geo::percent(geo::ratio(static_cast<double>(cover.pixels), static_cast<double>(census->pixels()))),
                  census->knows_areas() ? geo::with_commas(cover.hectares, 1) : ""});
    }
    summary.json["classes"].push_back(entry);
  }
  summary.text += '\n' + geo::align_columns(rows, 2) + '\n';
}

}  // namespace landsift
