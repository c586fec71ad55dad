#include "geo/io/vector/sample_design.hpp"

#include <map>

#include "geo/io/table.hpp"

namespace geo::io {
namespace {

void refuse_points_of_doubt(const FeatureTable& table) {
  const auto field = table.find_field(design_field::sampling);
  const auto is_chosen = [&](const Feature& feature) { return field && feature.values[*field] == uncertain_sampling; };
  const std::size_t count = std::ranges::count_if(table.features, is_chosen);
  if (count == 0) return;
  throw InputError(
      "{} holds {} of sample {}, which are no probability sample and would make any map look bad; leave them out with "
      "{}",
      table.name, counted(count, "point"), option("uncertain"), option("where"));
}

/// A count has no decimals, so the text "40,000" is not forty. 0 if it is no number.
double count_in(std::string cell, const Field& field) {
  const std::size_t mark = cell.find_first_of(".,");
  if (!field.is_real && mark <= 3 && cell.size() == mark + 4) cell.erase(mark, 1);
  return parse_cell_number(cell).value_or(0);
}

SampleDesign read_names_of_strata(const FeatureTable& table, std::size_t name_field) {
  SampleDesign design;
  std::map<std::string, std::size_t> places;
  for (const Feature& feature : table.features) {
    const auto [place, is_new] = places.emplace(casefold(feature.values[name_field]), design.strata.size());
    if (is_new) design.strata.push_back({feature.values[name_field]});
    design.of_features.push_back(place->second);
  }
  return design;
}

SampleDesign read_strata(const FeatureTable& table, std::size_t name_field, std::size_t pixel_field) {
  const auto area_field = table.find_field(design_field::stratum_hectares);
  SampleDesign design;
  std::map<std::string, std::size_t> places;
  for (const Feature& feature : table.features) {
    const Stratum stratum{feature.values[name_field], count_in(feature.values[pixel_field], table.fields[pixel_field]),
                          area_field ? parse_cell_number(feature.values[*area_field]) : std::nullopt};
    if (stratum.name.empty() || !(stratum.pixels > 0) || !(stratum.hectares.value_or(1) > 0)) {
      throw InputError(
          "feature {} of {} lacks its stratum or that one's size; leave out with {} the points that were not drawn at "
          "random",
          feature.title(), table.name, option("where"));
    }
    const auto [place, is_new] = places.emplace(casefold(stratum.name), design.strata.size());
    if (is_new) design.strata.push_back(stratum);
    const Stratum& first = design.strata[place->second];
    if (first.pixels != stratum.pixels || first.hectares != stratum.hectares) {
      throw InputError("the stratum {} has two sizes in {}, as in feature {}; are these the points of two samples?",
                       stratum.name, table.name, feature.title());
    }
    design.of_features.push_back(place->second);
  }
  return design;
}

}  // namespace

SampleDesign read_design(const FeatureTable& table) {
  refuse_points_of_doubt(table);
  const auto name_field = table.find_field(design_field::stratum);
  // A shapefile keeps ten letters of a field's name.
  auto pixel_field = table.find_field(design_field::stratum_pixels);
  if (!pixel_field) pixel_field = table.find_field(std::string(design_field::stratum_pixels, 10));
  if (!name_field) return {};
  return pixel_field ? read_strata(table, *name_field, *pixel_field) : read_names_of_strata(table, *name_field);
}

}  // namespace geo::io
