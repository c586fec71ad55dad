// The part of the checks on values that brings bands into the units of a model.

#include "geo/catalogue/value_checks.hpp"

namespace geo {
namespace {

/// Whether `value` is a physical one, where `code` is typical of what is stored in these `units`.
bool is_physical(double value, double code, const Band& units) {
  const double scaled = std::abs(code * units.scale);
  const double physical = std::max(scaled, std::abs(code * units.scale + units.offset));
  // The value is in whichever units it is nearer to by ratio, so the boundary is their geometric mean.
  const double boundary = std::sqrt(code * physical);
  return physical < code ? value < boundary : value >= boundary;
}

/// Whether a model without units learnt the physical values of a product's band, rather than what its files hold.
bool learnt_physical_values(const TrainedBand& trained, const Band& band, Coding coding) {
  const bool is_radar = coding == Coding::power || coding == Coding::amplitude;
  if (is_radar) return (trained.may_have_fill() ? trained.highest : trained.lowest) < 0;  // as decibels are
  if (!is_integer(band.type) || coding == Coding::embedding) return trained.magnitude() <= brightest_reflectance;
  const double usual_code = size_of(band.type) == 1 ? 100 : 3000;
  return is_physical(trained.magnitude(), usual_code, band);
}

/// Landsat's codes start far above 0, but its blue can lie well below black over water. So one low value is no proof.
bool are_too_small_for_landsat(const std::vector<TrainedBand>& bands, const Band& units) {
  constexpr double darkest_reflectance = -0.05;
  const double least_code = (darkest_reflectance - units.offset) / units.scale;
  const auto lies_below = [&](const TrainedBand& trained_band) { return trained_band.highest < least_code; };
  const auto reaches_below = [&](const TrainedBand& trained_band) {
    return !trained_band.may_have_fill() && trained_band.lowest < least_code;
  };
  if (std::ranges::any_of(bands, lies_below)) return true;
  return bands.size() > 1 && std::ranges::all_of(bands, reaches_below);
}

/// Sentinel-2's codes are only 1,000 above its reflectances, so only the darkest values tell them apart.
bool are_too_small_for_sentinel2(const std::vector<TrainedBand>& bands) {
  return std::ranges::any_of(bands, [](const TrainedBand& trained_band) {
    return is_too_dark_for_offset(trained_band.may_have_fill() ? trained_band.highest : trained_band.lowest);
  });
}

/// The scene's own stored values at some `places`, told as a model's samples are.
std::vector<TrainedBand> spreads_in_scene(const ChosenBands& chosen, const std::vector<std::size_t>& places) {
  constexpr std::size_t most_bands = 6;
  std::vector<TrainedBand> spreads;
  for (const std::size_t place : std::span(places).first(std::min(places.size(), most_bands))) {
    const ValueSample values = chosen.catalogue.sample(chosen.positions[place], Effort::survey);
    if (!values.empty()) spreads.push_back({chosen.band(place), values.percentile(1), values.percentile(99)});
  }
  return spreads;
}

/// Whether a model without units learnt whole numbers that are too small for a product's codes with their offset. Those
/// are then reflectances in ten thousandths, as Earth Engine's harmonised ones are.
bool learnt_without_offset(const ChosenBands& chosen, const std::vector<TrainedBand>& model) {
  std::vector<std::size_t> places;
  std::vector<TrainedBand> samples;
  for (std::size_t place = 0; place < model.size(); ++place) {
    const Band& band = chosen.band(place);
    if (band.offset >= 0 || band.common_name.empty()) continue;
    if (model[place].band.has_units()) continue;
    if (learnt_physical_values(model[place], band, Coding::linear)) continue;
    places.push_back(place);
    samples.push_back(model[place]);
  }
  if (places.empty()) return false;

  const Band& units = chosen.band(places[0]);
  const bool is_sentinel2 = units.offset == -0.1;
  const auto are_too_small = [&](const std::vector<TrainedBand>& bands) {
    return is_sentinel2 ? are_too_small_for_sentinel2(bands) : are_too_small_for_landsat(bands, units);
  };
  // Files that are only named after a product may hold just what the model was trained on.
  const bool has_metadata = !chosen.catalogue.delivery_of(chosen.positions[0]).metadata.empty();
  if (!has_metadata) return are_too_small(samples) && !are_too_small(spreads_in_scene(chosen, places));
  if (are_too_small(samples)) return true;
  if (is_sentinel2 && std::ranges::all_of(samples, &TrainedBand::may_have_fill)) {
    throw InputError(
        "the model has no units, and its darkest samples are fill, so it is unknown whether they had the offset that "
        "{} has; give {}, with {} if they had and {} if not",
        chosen.catalogue.name(), option("band-scale", "1"), option("band-offset", "0"), option("band-offset", "-1000"));
  }
  return false;
}

/// Of the floats without units where the model has some. All are taken alike, since one dark band would tell little.
bool floats_are_physical(const ChosenBands& chosen, const std::vector<TrainedBand>& model) {
  constexpr int most_bands = 9;
  int looked_at = 0;
  int physical = 0;
  for (std::size_t place = 0; place < model.size() && looked_at < most_bands; ++place) {
    const Band& band = chosen.band(place);
    if (band.has_units() || is_integer(band.type) || !model[place].band.is_calibrated()) continue;
    const ValueSample values = chosen.catalogue.sample(chosen.positions[place], Effort::glance);
    if (values.empty()) continue;
    ++looked_at;
    physical += is_physical(values.magnitude(), model[place].magnitude(), model[place].band) ? 1 : 0;
  }
  return 2 * physical > looked_at;
}

}  // namespace

void adopt_units(const ChosenBands& chosen, const std::vector<TrainedBand>& model) {
  const bool are_physical = floats_are_physical(chosen, model);
  const bool wants_ten_thousandths = learnt_without_offset(chosen, model);
  for (std::size_t place = 0; place < model.size(); ++place) {
    const int position = chosen.positions[place];
    const Band& band = chosen.band(place);
    const Band& trained = model[place].band;
    const BandCatalogue::Entry& entry = chosen.catalogue.entry(position);
    const bool file_has_units = entry.stored && entry.stored->has_units();
    const bool is_offset_a_guess = band.has_unknown_offset || band.units_from == Source::name;
    const bool lacks_only_offset =
        trained.has_unknown_offset && (trained.has_units() || model[place].magnitude() <= brightest_reflectance);
    if (file_has_units) {
      // The model has learnt in the units that such a file declares, whatever those mean.
      if (!trained.is_calibrated() && trained.scale == entry.stored->scale) chosen.catalogue.keep_stored(position);
    } else if (lacks_only_offset && is_offset_a_guess && band.has_units()) {
      chosen.catalogue.set_units(position, {band.scale, trained.offset}, Source::model);
    } else if (band.is_calibrated() && !trained.has_units()) {
      if (learnt_physical_values(model[place], band, entry.facts.coding)) continue;
      if (wants_ten_thousandths && band.offset < 0) {
        chosen.catalogue.set_units(position, {band.scale * 10'000, band.offset * 10'000}, Source::model);
      } else {
        chosen.catalogue.keep_stored(position);
      }
    } else if (trained.is_calibrated() && !band.has_units()) {
      if (is_integer(band.type) || !are_physical)
        chosen.catalogue.set_units(position, {trained.scale, trained.offset}, Source::model);
    }
  }
}

}  // namespace geo
