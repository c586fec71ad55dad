#include "geo/catalogue/offsets.hpp"

#include <functional>
#include <map>

#include "geo/catalogue/band_names.hpp"

namespace geo {
namespace {

/// The first day of Sentinel-2's baseline 04.00. Older passes have the offset only if they were processed again.
constexpr Date first_day_of_offset = std::chrono::year(2022) / 1 / 25;
/// Landsat's codes are above this even for black, and reflectance in ten thousandths is below it but for snow and
/// cloud.
constexpr double lowest_landsat_code = 5000;

/// The positions of those of the chosen bands that pass `test` and are dark over most land or water, the darkest first.
std::vector<int> dark_bands(const ChosenBands& chosen, const std::function<bool(const Band&)>& test) {
  std::vector<int> found;
  for (const char* common_name : {"red", "swir22", "blue", "green", "swir16", "nir", "nir08"}) {
    for (const int position : chosen.positions) {
      const Band& band = chosen.catalogue.bands()[position];
      if (band.common_name == common_name && test(band)) found.push_back(position);
    }
  }
  // Where the sensor is unknown, the first band is as good as any.
  if (found.empty() && chosen.band(0).common_name.empty() &&
      chosen.catalogue.entry(chosen.positions[0]).facts.is_of_product && test(chosen.band(0)))
    found.push_back(chosen.positions[0]);
  return found;
}

double share_of_negatives(const ChosenBands& chosen, int position, Effort effort) {
  constexpr double clearly_negative = -0.03;  // a little below 0 is common over dark water
  const ValueSample values = chosen.catalogue.sample(position, effort);
  const Band& band = chosen.catalogue.bands()[position];
  return values.share_below((clearly_negative - band.offset) / band.scale);
}

void set_offsets(const ChosenBands& chosen, const std::function<bool(const Band&)>& test, double offset,
                 Source source) {
  for (const int position : chosen.positions) {
    const Band& band = chosen.catalogue.bands()[position];
    if (test(band)) chosen.catalogue.set_units(position, {band.scale, offset}, source);
  }
}

bool has_negative_offset(const Band& band) { return band.offset < 0 && band.offset > -1 && band.scale > 0; }
bool lacks_offset(const Band& band) { return band.has_unknown_offset && band.has_units(); }
bool lacks_units(const Band& band) { return !band.has_units(); }

/// Units that are only borrowed from a model do not show that the values have no offset.
bool may_hide_offset(const Band& band) {
  if (band.units_from == Source::model) return band.offset == 0;
  return !band.has_units();
}

/// Earth Search has Items whose offset is applied although they say that it is not.
void undo_second_offset(const ChosenBands& chosen) {
  constexpr double most_negative = 0.02;
  const std::vector<int> red = bands_measuring(chosen.catalogue.bands(), "red");
  const int position = red.empty() ? chosen.positions[0] : red[0];
  if (!has_negative_offset(chosen.band(0)) || share_of_negatives(chosen, position, Effort::survey) <= most_negative)
    return;
  set_offsets(chosen, has_negative_offset, 0, Source::values);
  chosen.warnings.add_reading("{} declares an offset that its values have had applied, so that is not applied again",
                              chosen.catalogue.name());
}

bool shows_no_offset(const ChosenBands& chosen, Effort effort) {
  std::vector<int> positions = dark_bands(chosen, lacks_offset);
  positions.resize(std::min<std::size_t>(positions.size(), effort == Effort::glance ? 1 : 3));
  return std::ranges::any_of(positions, [&](int position) {
    const ValueSample values = chosen.catalogue.sample(position, effort);
    return !values.empty() && is_too_dark_for_offset(values.percentile(2));
  });
}

/// The darkest of the usual values of the acquisitions' bands that pass `test`; infinity if there are none. It stops at
/// one that `is_dark_enough`.
double darkest_value(const std::vector<const ChosenBands*>& acquisitions, const std::function<bool(const Band&)>& test,
                     const std::function<bool(double)>& is_dark_enough) {
  constexpr std::size_t most_acquisitions = 24;
  double darkest = HUGE_VAL;
  for (const Effort effort : {Effort::glance, Effort::survey}) {
    for (std::size_t i = 0; i < acquisitions.size() && !is_dark_enough(darkest);
         i += 1 + acquisitions.size() / most_acquisitions) {
      const ChosenBands& chosen_bands = *acquisitions[i];
      const std::vector<int> positions = dark_bands(chosen_bands, test);
      const ValueSample values =
          positions.empty() ? ValueSample() : chosen_bands.catalogue.sample(positions[0], effort);
      if (!values.empty()) darkest = std::min(darkest, values.percentile(2));
    }
  }
  return darkest;
}

/// `acquisitions` seem to have Sentinel-2's offset. A model maps them rightly only if its samples had it too.
void check_offset_against_model(const std::vector<const ChosenBands*>& acquisitions, const ValueUse& use) {
  if (use.darkest_samples.empty()) return;
  const ChosenBands& example = *acquisitions[0];
  bool has_bright_samples = false;
  bool has_dark_samples = false;
  for (const int position : dark_bands(example, may_hide_offset)) {
    const std::size_t place = std::ranges::find(example.positions, position) - example.positions.begin();
    const Band& band = example.band(place);
    const std::optional<double> darkest = use.darkest_samples[place];
    if (!darkest) continue;
    if (!is_too_dark_for_offset(*darkest / band.scale)) {
      has_bright_samples = true;
      continue;
    }
    has_dark_samples = true;
    // A landscape may be bright in most colours. If it is dark where the samples are, it is like them.
    const auto is_this_colour = [&](const Band& own) { return own.common_name == band.common_name; };
    if (is_too_dark_for_offset(darkest_value(acquisitions, is_this_colour, is_too_dark_for_offset))) return;
  }
  if (has_bright_samples && !has_dark_samples) return;
  throw InputError(
      "{} has no dark pixels, as if it had Sentinel-2's offset of 1,000, and the model's samples do not show that "
      "offset; give {} or, if the two are alike, {}",
      example.catalogue.name(), option("band-offset", fmt::format("{:.6g}", -1000 * example.band(0).scale)),
      option("band-offset", "0"));
}

enum class Era { undated, before_offset, with_offset };

Era era_of(const std::optional<Date>& date) {
  if (!date) return Era::undated;
  return *date < first_day_of_offset ? Era::before_offset : Era::with_offset;
}

/// `acquisitions` are all of one era, so one that shows that it has no offset tells for all.
void settle_offsets_of_era(const std::vector<const ChosenBands*>& acquisitions, Era era, bool is_needed) {
  const auto any_shows_none = [&](Effort effort) {
    return std::ranges::any_of(acquisitions,
                               [&](const ChosenBands* chosen_bands) { return shows_no_offset(*chosen_bands, effort); });
  };
  const bool has_none = any_shows_none(Effort::glance) || any_shows_none(Effort::survey);
  for (const ChosenBands* chosen_bands : acquisitions) {
    const std::string& name = chosen_bands->catalogue.name();
    const Product& product = *chosen_bands->catalogue.delivery_of(chosen_bands->positions[0]).product;
    if (has_none) {
      set_offsets(*chosen_bands, lacks_offset, 0, Source::values);
      chosen_bands->warnings.add_reading(
          "{} has no metadata of its units; it is taken to have no offset, as dark pixels show", name);
    } else if (era == Era::with_offset && product.level != Product::Level::unknown) {
      set_offsets(*chosen_bands, lacks_offset, -0.1, Source::values);
      chosen_bands->warnings.add_reading(
          "{} has no metadata of its units; by its date and its values, its offset is -0.1", name);
    } else if (is_needed) {
      throw InputError(
          "the offset of {} is unknown: it is {} with no metadata of its units; give {} if it is of baseline 04.00 or "
          "later, or else {}",
          name, product.name, option("band-offset", "-0.1"), option("band-offset", "0"));
    } else {
      chosen_bands->warnings.add_reading("the offset of {} is unknown, and none is taken; {} gives it", name,
                                         option("band-offset"));
    }
  }
}

}  // namespace

bool is_too_dark_for_offset(double stored) {
  constexpr double darkest_with_offset = 900;  // the correction for the atmosphere can overshoot a little
  return stored < darkest_with_offset;
}

void check_known_offset(const ChosenBands& chosen, bool is_users) {
  const Delivery& delivery = chosen.catalogue.delivery_of(chosen.positions[0]);
  if (delivery.may_have_offset_applied && !is_users) return undo_second_offset(chosen);
  const bool is_untouched = delivery.form == Delivery::Form::whole && !delivery.metadata.empty() && !is_users;
  const std::vector<int> positions = dark_bands(chosen, has_negative_offset);
  if (is_untouched || positions.empty()) return;

  constexpr double most_negative = 0.25;
  const int position = positions[0];
  const Source source = chosen.catalogue.bands()[position].units_from;
  const bool is_own_work =
      chosen.catalogue.entry(position).is_own_work && (source == Source::table || source == Source::name);
  if (!is_own_work && share_of_negatives(chosen, position, Effort::glance) <= most_negative) return;
  const double share = share_of_negatives(chosen, position, Effort::survey);
  if (share <= most_negative) return;
  const std::string& name = chosen.catalogue.name();
  if (is_own_work) {
    for (const int own : chosen.positions) chosen.catalogue.keep_stored(own);
    return chosen.warnings.add_reading(
        "{} is named after a product, but its values are not that one's codes, so they are taken as stored", name);
  }
  const Band& band = chosen.catalogue.bands()[position];
  const std::string cause =
      fmt::format("{:.0f}% of the {} reflectance of {} is negative with its offset of {:.4g}", 100 * share,
                  band.common_name.empty() ? band.name : band.common_name, name, band.offset);
  if (is_users) return chosen.warnings.add("{}", cause);
  throw InputError("{}; if its provider has applied that already, give {}", cause, option("band-offset", "0"));
}

void settle_unknown_offsets(std::span<const ChosenBands> acquisitions, const ValueUse& use) {
  std::map<Era, std::vector<const ChosenBands*>> by_era;
  for (const ChosenBands& chosen_bands : acquisitions) {
    if (!chosen_bands.band(0).has_unknown_offset) continue;
    if (!chosen_bands.band(0).has_units()) {
      const std::string& product = chosen_bands.catalogue.delivery_of(chosen_bands.positions[0]).product->name;
      chosen_bands.warnings.add_reading("{} is {} with no metadata of its units, so its values are taken as stored",
                                        chosen_bands.catalogue.name(), product);
      continue;
    }
    by_era[era_of(chosen_bands.catalogue.date())].push_back(&chosen_bands);
  }
  for (const auto& [era, some] : by_era) {
    // A scene that is only compared with itself is mapped rightly whatever its offset.
    const bool meets_others = !use.model.empty() || some.size() < acquisitions.size();
    const bool needs_true_values = use.are_written || !use.indices.empty();
    const bool is_needed = needs_true_values || (era != Era::before_offset && meets_others) ||
                           (era == Era::with_offset && acquisitions.size() > 1);
    settle_offsets_of_era(some, era, is_needed);
  }
}

void check_jump_of_offset(std::span<const ChosenBands> acquisitions, const ValueUse& use) {
  std::vector<const ChosenBands*> earlier;
  std::vector<const ChosenBands*> later;
  for (const ChosenBands& chosen_bands : acquisitions) {
    const std::optional<Date> date = chosen_bands.catalogue.date();
    const bool is_in_doubt =
        date && chosen_bands.catalogue.product().starts_with("Sentinel-2") && may_hide_offset(chosen_bands.band(0));
    if (is_in_doubt) (*date < first_day_of_offset ? earlier : later).push_back(&chosen_bands);
  }
  const bool meets_model = !use.model.empty();
  const bool offset_matters = meets_model || !earlier.empty() || !use.indices.empty();
  if (later.empty() || !offset_matters) return;
  // With the offset, the darkest land is a little above 1,000. Cloud is far above it.
  constexpr double darkest_with_offset = 1700;
  const double darkest_later = darkest_value(later, may_hide_offset, is_too_dark_for_offset);
  if (is_too_dark_for_offset(darkest_later) || darkest_later > darkest_with_offset) return;
  const ChosenBands& example = *later[0];
  if (earlier.empty() && meets_model) return check_offset_against_model(later, use);
  if (earlier.empty()) {
    throw InputError(
        "{} has no dark pixels, as if it had Sentinel-2's offset of 1,000, which would change its indices; give {} {} "
        "or, if it has none, {}",
        example.catalogue.name(), option("band-scale", "0.0001"), option("band-offset", "-0.1"),
        option("band-offset", "0"));
  }
  if (!is_too_dark_for_offset(darkest_value(earlier, may_hide_offset, is_too_dark_for_offset))) return;
  throw InputError(
      "{} seems to have the offset of 1,000 that Sentinel-2 got in 2022, and {} has not; take the two times apart with "
      "{} and {} or, if they are alike, give {}",
      example.catalogue.name(), earlier[0]->catalogue.name(), option("from"), option("to"), option("band-offset", "0"));
}

void check_index_of_codes(std::span<const ChosenBands> acquisitions, const ValueUse::Index& index) {
  if (index.operands.empty()) return;
  const Delivery& first = acquisitions[0].catalogue.delivery_of(acquisitions[0].positions[0]);
  const bool is_landsat =
      (first.product && first.product->is_landsat()) || first.quality.layer == &quality::landsat_qa_pixel;
  if (first.product && !is_landsat) return;
  std::vector<std::vector<int>> operands(acquisitions.size());
  std::vector<ChosenBands> used;
  for (const ChosenBands& chosen_bands : acquisitions) {
    std::vector<int>& positions = operands[used.size()];
    for (const int place : index.operands) positions.push_back(chosen_bands.positions[place]);
    used.push_back({chosen_bands.catalogue, positions, chosen_bands.warnings});
  }
  std::vector<const ChosenBands*> all(used.size());
  std::ranges::transform(used, all.begin(), [](const ChosenBands& chosen_bands) { return &chosen_bands; });

  // Where the sensor is not known, only the codes of Level-2 for usual land count.
  constexpr double lowest_level_2_code = 7000;
  constexpr double brightest_land_code = 12'000;
  const auto is_too_dark = [&](double value) {
    return value < (is_landsat ? lowest_landsat_code : lowest_level_2_code);
  };
  const double darkest = darkest_value(all, lacks_units, is_too_dark);
  if (is_too_dark(darkest) || darkest > (is_landsat ? largest_of(PixelType::uint16) : brightest_land_code)) return;
  throw InputError(
      "{} needs the units of {}, whose values look like Landsat's codes; give {} and {}, which for Level-2 are 2.75e-5 "
      "and -0.2",
      option("index", index.name), acquisitions[0].catalogue.name(), option("band-scale"), option("band-offset"));
}

void recognise_landsat_codes(const ChosenBands& chosen) {
  const Fact<Product>& product = chosen.catalogue.delivery_of(chosen.positions[0]).product;
  if (!product || !product->is_landsat() || product->reflectance.value_or(Units{}).offset == 0) return;
  const std::vector<int> positions = dark_bands(chosen, lacks_units);
  if (positions.empty() || is_integer(chosen.catalogue.bands()[positions[0]].type)) return;
  if (chosen.catalogue.sample(positions[0], Effort::survey).percentile(2) < lowest_landsat_code) return;
  for (const int position : chosen.positions) {
    const BandFacts& facts = chosen.catalogue.entry(position).facts;
    const std::optional<Units> units = facts.is_thermal() ? product->temperature : product->reflectance;
    if (units && facts.is_of_product && !chosen.catalogue.bands()[position].has_units())
      chosen.catalogue.set_units(position, *units, Source::values);
  }
}

}  // namespace geo
