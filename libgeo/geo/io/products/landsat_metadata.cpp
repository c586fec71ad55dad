#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numbers>

#include "geo/core/text.hpp"
#include "geo/io/products/fields.hpp"
#include "geo/io/products/metadata.hpp"

namespace geo::io {
namespace {

/// The pair of fields such as REFLECTANCE_MULT_BAND_4 and REFLECTANCE_ADD_BAND_4.
std::optional<Units> rescaling(const Fields& fields, const std::string& quantity, const std::string& band,
                               const std::string& group) {
  const auto scale = fields.number(quantity + "_MULT_BAND_" + band, group);
  const auto offset = fields.number(quantity + "_ADD_BAND_" + band, group);
  if (!scale && !offset) return std::nullopt;
  if (!scale || !offset || *scale < 0) fields.refuse("the scale or the offset of band " + band + " is wrong or absent");
  // A sensor that was switched off has a scale of 0.
  return std::isnormal(*scale) ? std::optional(Units{*scale, *offset}) : std::nullopt;
}

/// A Level-2 file holds Level-1's fields too, under the same names.
std::optional<Units> level_2_units(const Fields& fields, const BandFacts& facts, const std::string& band) {
  const std::string quantity = facts.is_thermal() ? "TEMPERATURE" : "REFLECTANCE";
  const auto units = rescaling(fields, quantity, band, "LEVEL2_SURFACE_" + quantity + "_PARAMETERS");
  return units ? units : facts.units;
}

/// Reflectance at the top of the atmosphere, and for heat the radiance.
std::optional<Units> level_1_units(const Fields& fields, const BandFacts& facts, const std::string& band) {
  const auto units = rescaling(fields, facts.is_thermal() ? "RADIANCE" : "REFLECTANCE", band, "RADIOMETRIC_RESCALING");
  if (!units || facts.is_thermal()) return units;
  const auto elevation = fields.number("SUN_ELEVATION");
  if (!elevation) fields.refuse("it has no SUN_ELEVATION");
  const double sine = std::sin(*elevation * std::numbers::pi / 180);
  return sine > 0 ? std::optional(Units{units->scale / sine, units->offset / sine}) : std::nullopt;
}

}  // namespace

std::optional<std::string> landsat_metadata_prefix(const std::string& path) {
  const std::string stem = std::filesystem::path(without_secrets(path)).stem().string();
  const std::string ending = ending_of(path);
  if (!casefold('_' + stem).ends_with("_mtl") || (ending != ".txt" && ending != ".xml" && ending != ".json"))
    return std::nullopt;
  return stem.substr(0, stem.size() - std::string_view("MTL").size());
}

Delivery read_landsat_metadata(const std::string& path) {
  Fields fields(path);
  if (!fields.text("SPACECRAFT_ID")) fields.refuse("it has no SPACECRAFT_ID");
  const bool is_level_2 = fields.text("LANDSAT_PRODUCT_ID", "LEVEL2_PROCESSING_RECORD").has_value();
  if (is_level_2) fields.drop_group("LEVEL1_PROCESSING_RECORD");
  const std::string id = fields.text("LANDSAT_PRODUCT_ID").value_or(fields.text("LANDSAT_SCENE_ID").value_or(""));
  const auto acquired = find_moment(fields.text("DATE_ACQUIRED").value_or(id));
  Delivery delivery{.product = {identify_product(id), Source::metadata}, .metadata = path};
  if (acquired) delivery.time = {acquired->moment, Source::metadata};
  if (!delivery.product) return delivery;

  constexpr std::string_view file_field = "FILE_NAME_BAND_";
  for (const Fields::Field& field : fields.all()) {
    if (!field.name.starts_with(file_field)) continue;
    const std::string band = field.name.substr(file_field.size());
    auto facts = delivery.product->band(band.starts_with("ST_") ? band : 'B' + band);
    const auto has_it = [&](const BandFile& file) { return file.path == field.value; };
    if (!facts || std::ranges::any_of(delivery.files, has_it)) continue;
    const bool has_usual_units = delivery.product->reflectance.has_value();
    facts->set_units(has_usual_units ? level_2_units(fields, *facts, band) : level_1_units(fields, *facts, band),
                     Source::metadata);
    delivery.files.push_back({field.value, {*facts}});
  }
  if (delivery.files.empty()) fields.refuse("it lists no band");
  return delivery;
}

}  // namespace geo::io
