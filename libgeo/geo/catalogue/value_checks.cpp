#include "geo/catalogue/value_checks.hpp"

#include <map>

#include "geo/catalogue/band_names.hpp"
#include "geo/catalogue/layer_name.hpp"
#include "geo/catalogue/offsets.hpp"
#include "geo/core/parallel.hpp"

namespace geo {
namespace {

using Acquisitions = std::span<const ChosenBands>;

bool has_known_range(const Band& band) { return !band.common_name.empty() || LayerName(band.name).is_index(); }

void check_one_level(Acquisitions acquisitions) {
  std::map<Product::Level, const Delivery*> by_level;
  for (const ChosenBands& chosen_bands : acquisitions) {
    const Delivery& delivery = chosen_bands.catalogue.delivery_of(chosen_bands.positions[0]);
    if (delivery.product) by_level.emplace(delivery.product->level, &delivery);
  }
  const Delivery* top = by_level[Product::Level::top_of_atmosphere];
  const Delivery* surface = by_level[Product::Level::surface];
  if (!top || !surface) return;
  throw InputError(
      "{} is {}, of the top of the atmosphere, and {} is {}, of the surface; give only one of the two kinds", top->name,
      top->product->name, surface->name, surface->product->name);
}

/// Haze lifts the darkest pixels at the top of the atmosphere, so a model of the one level fits the other only in clear
/// air.
void check_level_of_model(const ChosenBands& chosen, const ValueUse& use) {
  const Fact<Product>& product = chosen.catalogue.delivery_of(chosen.positions[0]).product;
  const bool was_at_top = use.model_product.find("Level-1") != std::string::npos;
  const bool was_at_surface = use.model_product.find("Level-2") != std::string::npos;
  if (!product || was_at_top == was_at_surface || product->level == Product::Level::unknown) return;
  if (was_at_top == (product->level == Product::Level::top_of_atmosphere)) return;
  const Band& band = chosen.band(0);
  const Band& trained = use.model[0].band;
  const ValueSample values = chosen.catalogue.sample(chosen.positions[0], Effort::survey);
  const double darkest = values.percentile(1) * band.scale + band.offset;
  const double haze = darkest - (use.model[0].lowest * trained.scale + trained.offset);
  constexpr double most_haze = 0.03;
  if (values.empty() || (was_at_top ? -haze : haze) <= most_haze) return;
  throw InputError(
      "{} is {} and the model is of {}, and haze makes the top of the atmosphere brighter than the surface; train on "
      "the same level, or give {}",
      chosen.catalogue.name(), product->name, use.model_product, option("allow", "range"));
}

/// Neither power nor amplitude is negative, and decibels mostly are.
void recognise_decibels(const ChosenBands& chosen) {
  for (const int position : chosen.positions) {
    const Coding coding = chosen.catalogue.entry(position).facts.coding;
    if (coding != Coding::power && coding != Coding::amplitude) continue;
    if (chosen.catalogue.sample(position, Effort::glance).median() < 0) chosen.catalogue.stop_decoding(position);
  }
}

/// Some makers declare the number to divide by.
void refuse_divisor(const ChosenBands& chosen) {
  constexpr double least_divisor = 100;
  for (std::size_t place = 0; place < chosen.positions.size(); ++place) {
    const Band& band = chosen.band(place);
    if (band.scale < least_divisor || !has_known_range(band)) continue;
    throw InputError("{} declares a scale of {} for {}, which would be far too large; if that is a divisor, give {}",
                     chosen.catalogue.name(), band.scale, band.name, option("band-scale", 1 / band.scale));
  }
}

/// How large one acquisition's physical values are.
struct Magnitude {
  const ChosenBands* of = nullptr;
  double value = 0;
  bool is_negative = false;
};

std::vector<Magnitude> magnitudes_of(Acquisitions acquisitions, std::size_t place) {
  std::vector<Magnitude> all(acquisitions.size());
  parallel_each(all.size(), [&](std::size_t i) {
    const ChosenBands& chosen_bands = acquisitions[i];
    const Band& band = chosen_bands.band(place);
    const bool is_decoded = chosen_bands.catalogue.entry(chosen_bands.positions[place]).facts.coding != Coding::linear;
    constexpr double finest_plain_scale = 0.01;
    const double scale = band.units_from == Source::user ? 1 : std::abs(band.scale);  // the user's is the same for all
    if (is_decoded || scale < finest_plain_scale) {
      all[i] = {&chosen_bands, 1, is_decoded};
      return;
    }
    const ValueSample values = chosen_bands.catalogue.sample(chosen_bands.positions[place], Effort::glance);
    if (values.empty()) return;
    all[i] = {&chosen_bands, values.magnitude() * scale, values.median() * band.scale + band.offset < 0};
  });
  std::erase_if(all, [](const Magnitude& magnitude) { return !magnitude.of; });
  return all;
}

/// Whole numbers of one type and one scale cannot be fractions on some dates, nor can the dates of one variable.
bool may_differ_in_units(Acquisitions acquisitions, std::size_t place) {
  const Band& first = acquisitions[0].band(place);
  const auto file_of = [&](const ChosenBands& chosen_bands) -> const std::string& {
    return chosen_bands.catalogue.delivery_of(chosen_bands.positions[place]).files[0].path;
  };
  return std::ranges::any_of(acquisitions, [&](const ChosenBands& chosen_bands) {
    const Band& band = chosen_bands.band(place);
    if (band.type != first.type || band.scale != first.scale || band.has_units() != first.has_units()) return true;
    return !is_integer(band.type) && file_of(chosen_bands) != file_of(acquisitions[0]);
  });
}

/// Stored codes among reflectances, or power among decibels, would make nonsense of every statistic.
void check_same_units(Acquisitions acquisitions, std::size_t place) {
  if (!may_differ_in_units(acquisitions, place)) return;
  const std::vector<Magnitude> all = magnitudes_of(acquisitions, place);
  if (all.empty()) return;
  const Band& band = acquisitions[0].band(place);
  const auto refuse = [&](const Magnitude& one, const Magnitude& other, const char* how) {
    throw InputError(
        "{} and {} are in different units: {}; set the scale of each with gdal_edit, or that of all with {}",
        one.of->catalogue.name(), other.of->catalogue.name(), how, option("band-scale"));
  };
  if (is_polarisation(band.common_name)) {
    const auto [positive, negative] = std::ranges::minmax(all, {}, &Magnitude::is_negative);
    if (positive.is_negative != negative.is_negative) refuse(positive, negative, "only the second is in decibels");
    if (negative.is_negative) return;
  }
  const auto [smallest, largest] = std::ranges::minmax(all, {}, &Magnitude::value);
  const bool is_known = has_known_range(band) || smallest.of->band(place).has_units();
  const double least_code = is_known ? 10 : 100;  // rain or snow may well be 0.5 on one day and 50 on another
  if (smallest.value <= brightest_reflectance && largest.value >= least_code)
    refuse(largest, smallest, "the first has no known units and holds codes, and the second holds fractions");
  // A picture in bytes, among reflectances in ten thousandths.
  const auto is_in_bytes = [&](const Magnitude& magnitude) { return size_of(magnitude.of->band(place).type) == 1; };
  const auto bytes = std::ranges::find_if(all, is_in_bytes);
  const auto is_wide = [&](const Magnitude& magnitude) { return magnitude.value > 2 * largest_of(PixelType::uint8); };
  if (bytes != all.end() && is_wide(largest))
    refuse(largest, *bytes, "the second is in bytes, and the first is far larger");
}

/// Bands without units pass for reflectances if their values are small enough.
void check_reflectances(const ChosenBands& chosen, const ValueUse::Index& index) {
  for (const int place : index.operands) {
    if (chosen.band(place).has_units()) continue;
    const double value = chosen.catalogue.sample(chosen.positions[place], Effort::glance).median();
    if (value <= brightest_reflectance) continue;
    throw InputError("{} is for reflectances from 0 to 1, and {} has values such as {:.6g}; give its {}",
                     option("index", index.name), chosen.catalogue.name(), value, option("band-scale"));
  }
}

void check_indices(Acquisitions acquisitions, const ValueUse& use) {
  // A model that has learnt an index of codes is to be given the same.
  const auto learnt_reflectance = [](const TrainedBand& trained_band) {
    return trained_band.magnitude() * trained_band.band.scale + trained_band.band.offset <= brightest_reflectance;
  };
  if (!use.model.empty() && std::ranges::none_of(use.model, learnt_reflectance)) return;
  for (const ValueUse::Index& index : use.indices) {
    if (index.needs_reflectance)
      parallel_each(acquisitions.size(), [&](std::size_t i) { check_reflectances(acquisitions[i], index); });
    check_index_of_codes(acquisitions, index);
  }
}

}  // namespace

void check_values(Acquisitions acquisitions, const ValueUse& use) {
  check_one_level(acquisitions);
  parallel_each(acquisitions.size(), [&](std::size_t i) {
    const ChosenBands& chosen_bands = acquisitions[i];
    recognise_decibels(chosen_bands);
    if (!use.scale) recognise_landsat_codes(chosen_bands);
    if (!use.scale && !use.model.empty()) adopt_units(chosen_bands, use.model);
    chosen_bands.catalogue.override_units(chosen_bands.positions, use.scale, use.offset);
    if (!use.scale && use.model.empty()) refuse_divisor(chosen_bands);
    check_known_offset(chosen_bands, use.scale || use.offset);
  });
  settle_unknown_offsets(acquisitions, use);
  check_jump_of_offset(acquisitions, use);
  check_level_of_model(acquisitions[0], use);
  // The bands of one file are in like units, and each further file of an acquisition may have its own.
  const ChosenBands& first = acquisitions[0];
  for (std::size_t place = 0; place < first.positions.size(); ++place) {
    const auto file_at = [&](std::size_t own) { return first.catalogue.entry(first.positions[own]).file; };
    const bool is_like_previous = place > 0 && file_at(place) == file_at(place - 1);
    if (!is_like_previous) check_same_units(acquisitions, place);
  }
  if (!use.scale) check_indices(acquisitions, use);
}

}  // namespace geo
