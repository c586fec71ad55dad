#include "geo/io/vector/pooling.hpp"

#include <filesystem>
#include <set>

#include "geo/io/table.hpp"
#include "geo/io/vector/class_field.hpp"
#include "geo/io/vector/label_dates.hpp"

namespace geo::io {
namespace {

std::string title_of(const FeatureTable& layer) {
  return layer.layer.empty() ? std::filesystem::path(layer.name).stem().string() : layer.layer;
}

std::set<std::string> values_in(const FeatureTable& layer, std::size_t field) {
  std::set<std::string> values;
  for (const Feature& feature : layer.features) values.insert(casefold(feature.values[field]));
  values.erase("");
  return values;
}

/// The fields that someone has filled in, in lower case.
std::set<std::string> own_fields(const FeatureTable& layer) {
  const std::set<std::string> added_by_a_gis{"id", "fid", "objectid", "shape_area", "shape_leng", "shape_length"};
  std::set<std::string> names;
  for (std::size_t field = 0; field < layer.fields.size(); ++field) {
    const std::string name = casefold(layer.fields[field].name);
    if (!layer.fields[field].is_automatic && !added_by_a_gis.contains(name) && !values_in(layer, field).empty())
      names.insert(name);
  }
  return names;
}

/// The fields of all the layers, each once.
std::vector<Field> all_fields(const std::vector<FeatureTable>& layers) {
  const std::set<std::string> own = own_fields(layers[0]);
  FeatureTable all;
  for (const FeatureTable& layer : layers) {
    for (const Field& field : layer.fields) {
      if (!all.find_field(field.name))
        all.fields.push_back({field.name, field.is_real, !own.contains(casefold(field.name))});
    }
  }
  if (!all.find_field("layer")) all.fields.push_back({"layer", false, !own.empty()});
  return all.fields;
}

}  // namespace

FeatureTable pool_layers(std::vector<FeatureTable> layers, const LabelSpec& spec, Warnings& warnings) {
  std::erase_if(layers, [](const FeatureTable& layer) { return layer.features.empty(); });
  FeatureTable pooled{.name = spec.file.name()};
  if (layers.empty()) throw InputError("{} has no features", pooled.name);
  if (layers.size() == 1) return std::move(layers[0]);

  std::vector<std::string> titles;
  std::ranges::transform(layers, std::back_inserter(titles), title_of);
  const auto refuse = [&](const std::string& why) {
    throw UsageError("{} has several layers {}; choose one with {}, or make each a class with {}: {}", pooled.name, why,
                     option("layer"), option("field", "layer"), join(titles));
  };
  for (const FeatureTable& layer : layers) {
    if (spec.field.empty() && own_fields(layer) != own_fields(layers[0])) refuse("whose fields differ");
  }
  pooled.fields = all_fields(layers);
  pooled.is_table = std::ranges::all_of(layers, &FeatureTable::is_table);
  pooled.may_mark_thousands_by_points = std::ranges::any_of(layers, &FeatureTable::may_mark_thousands_by_points);
  const std::string chosen = pooled.fields[choose_field(pooled, spec)].name;

  bool mixed = false;
  for (FeatureTable& layer : layers) {
    const auto field = layer.find_field(chosen);
    if (!field && casefold(chosen) != "layer") refuse(fmt::format("but not all have the field '{}'", chosen));
    const bool has_several_classes = field && values_in(layer, *field).size() > 1;
    // Such layers of one database or workbook are often the training and the test data.
    const bool shares_file = std::ranges::count(layers, layer.name, &FeatureTable::name) > 1;
    if (has_several_classes && shares_file && !ending_of(layer.name).starts_with(".km")) refuse("of several classes");
    mixed |= has_several_classes;

    const bool shares_title = std::ranges::count(titles, title_of(layer)) > 1;
    const std::string file = std::filesystem::path(without_secrets(layer.name)).filename().string();
    const std::string origin = title_of(layer) + (shares_title ? " in " + file : "");
    std::vector<std::optional<std::size_t>> places;
    for (const Field& wanted : pooled.fields) places.push_back(layer.find_field(wanted.name));
    for (Feature& feature : layer.features) {
      Feature& copy = pooled.features.emplace_back(
          Feature{std::move(feature.shapes), {}, feature.id, origin, feature.dates, feature.is_wanted});
      for (std::size_t i = 0; i < places.size(); ++i) {
        const std::optional<std::size_t> place = places[i];
        copy.values.push_back(place ? feature.values[*place] : pooled.fields[i].name == "layer" ? title_of(layer) : "");
      }
    }
  }
  if (mixed && layers.size() > spec.file.paths.size())
    warnings.add_reading("all layers of {} are used; {} chooses one: {:.300}", pooled.name, option("layer"),
                         join(titles));
  return pooled;
}

PlacedFeatures read_onto(const LabelSpec& spec, const RasterInfo& target, Warnings& warnings) {
  std::vector<FeatureTable> layers = spec.layers ? *spec.layers : read_layers(spec.file);
  if (spec.season_of_map) keep_season_of_map(layers, spec, warnings);
  Extent extent;
  std::string crs;
  for (FeatureTable& layer : layers) {
    if (extent.empty()) std::tie(extent, crs) = std::pair(layer.extent(), layer.crs);
    for (Feature& feature : layer.features) {
      if (spec.wanted_dates) feature.is_wanted = spec.wanted_dates->contains(feature.dates);
      if (!feature.is_wanted) feature.shapes.clear();
    }
    layer.move_onto(target, warnings);
  }
  const auto explain_miss = [extent, crs, name = spec.file.name(), target_name = target.name, grid = target.grid] {
    return fmt::format(
        "{} labels no pixel of {}: it covers {}, against {}{}", name, target_name, describe_extent(extent, crs),
        describe_extent(grid),
        crs.empty() ? fmt::format("; if it is in another CRS, give that with {}", option("label-crs")) : "");
  };
  return {pool_layers(std::move(layers), spec, warnings), explain_miss};
}

}  // namespace geo::io
