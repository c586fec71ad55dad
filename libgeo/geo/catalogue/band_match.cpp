#include "geo/catalogue/band_match.hpp"

#include <regex>
#include <set>

#include "geo/catalogue/band_names.hpp"

namespace geo {
namespace {

std::string without_years(const std::string& name) {
  static const std::regex year(R"((^|\D)(19[7-9]|20\d)\d)");
  return std::regex_replace(casefold(name), year, "$1");
}

/// Whether two names can be of one band. A sensor's number and a common name may be, since the sensor is not known.
bool may_be_same(const std::string& one, const std::string& other) {
  if (is_placeholder(one) || is_placeholder(other) || find_band({one}, other)) return true;
  const std::vector<Band> measured{{.common_name = as_common_name(one)}};
  if (!bands_measuring(measured, as_common_name(other)).empty()) return true;
  const auto is_number_and_colour = [](const std::string& first, const std::string& second) {
    return find_band_token(first) && !as_common_name(second).empty();
  };
  return is_number_and_colour(one, other) || is_number_and_colour(other, one) ||
         without_dates(one) == without_dates(other);
}

/// Bands that are named after their files all start with the name of their scene.
std::vector<std::string> without_common_start(std::vector<std::string> names) {
  std::string start = names[0];
  for (const std::string& name : names) start.erase(std::ranges::mismatch(start, name).in1, start.end());
  const std::size_t length = names.size() > 1 ? start.find_last_of("_-. ") + 1 : 0;
  for (std::string& name : names) name.erase(0, length);
  return names;
}

/// For bands that are matched by their places: their names must not say that they are others.
void check_names(const WantedBands& model, const OfferedBands& offered, const std::vector<int>& positions,
                 Warnings& warnings) {
  const std::vector<std::string> trained = names_of(model.bands);
  const std::vector<std::string> given = names_of(WantedBands::of(offered.catalogue, positions).bands);
  const bool differ_in_scene_only = without_common_start(given) == without_common_start(trained);
  std::vector<std::string> renamed;
  std::vector<std::string> contradicting;
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i].empty() || trained[i].empty() || find_band({given[i]}, trained[i])) continue;
    renamed.push_back(fmt::format("{} for {}", given[i], trained[i]));
    if (!differ_in_scene_only && !may_be_same(given[i], trained[i])) contradicting.push_back(renamed.back());
  }
  const std::string& scene = offered.catalogue.name();
  if (!contradicting.empty() && !offered.chosen_by_user) {
    throw InputError("{} has other bands than {} was trained on: {:.200}; if some are the same, list them in {}", scene,
                     model.name, join(contradicting), option("bands"));
  }
  if (!renamed.empty())
    warnings.add_reading("the bands of {} are matched to {} by position: {:.200}", scene, model.name, join(renamed));
}

void warn_of_other_season(const WantedBands& model, const OfferedBands& offered, const std::vector<int>& positions,
                          Warnings& warnings) {
  const auto is_dated = [](const Band& band) { return without_years(band.period) != casefold(band.period); };
  std::vector<std::string> shifted;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const Band& given = offered.catalogue.bands()[positions[i]];
    const Band& trained = model.bands[i];
    if (is_dated(given) && is_dated(trained) && without_years(given.period) != without_years(trained.period))
      shifted.push_back(fmt::format("{} for {}", given.name, trained.name));
  }
  if (shifted.empty()) return;
  warnings.add("the bands of {} are of other days of the year than those of {}: {:.200}", offered.catalogue.name(),
               model.name, join(shifted));
}

std::set<int> numbers_of(const std::vector<Band>& bands) {
  std::set<int> numbers;
  for (const Band& band : bands) {
    if (const auto token = find_band_token(band.name)) numbers.insert(token->number);
  }
  return numbers;
}

/// Whether `others`, whose sensor is not known, are numbered in a way that `product` would not number them.
bool seem_foreign_to(const std::string& product, const std::vector<Band>& own, const std::vector<Band>& others) {
  const std::set<int> numbers = numbers_of(others);
  const auto has = [](const std::vector<Band>& bands, const char* name) {
    return std::ranges::count(bands, name, &Band::name) > 0;
  };
  if (product.find("Sentinel-2") != std::string::npos) {
    const bool is_like_landsat = has(others, "B5") && !numbers.contains(8);
    return is_like_landsat || numbers.contains(10);
  }
  if (product.find("Landsat") == std::string::npos || numbers.contains(10)) return false;
  // Landsat 4 to 7 have no sixth colour, and the eighth band is panchromatic on all.
  const bool has_six_of_seven = numbers == std::set{1, 2, 3, 4, 5, 7} && !bands_measuring(own, "coastal").empty();
  return has_six_of_seven || has(others, "B05") || (numbers.contains(8) && !numbers.contains(1));
}

/// Where only one side knows its sensor, the bands are paired by their numbers or places, which must then be of that
/// sensor.
void check_numbers(const WantedBands& model, const OfferedBands& offered, Warnings& warnings) {
  const BandCatalogue& scene = offered.catalogue;
  if (model.product.empty() == scene.product().empty()) return;
  const bool model_knows = !model.product.empty();
  const std::vector<Band>& known = model_knows ? model.bands : scene.bands();
  const std::vector<Band>& unknown = model_knows ? scene.bands() : model.bands;
  const std::string product = model_knows ? model.product : scene.product();
  if (has_common_names(unknown) || !has_common_names(known)) return;
  const bool is_its_own_kind = !model_knows && model.all_bands == std::ssize(scene.bands());
  if (!offered.chosen_by_user && !is_its_own_kind && seem_foreign_to(product, known, unknown)) {
    throw InputError(
        "the sensor of {} is not known, and its bands seem not to be numbered as those of {}; list the bands for "
        "{:.100} in {}",
        model_knows ? scene.name() : model.name, product, join(names_of(model.bands)), option("bands"));
  }
  if (!model_knows)
    warnings.add("{} does not know the sensor that it was trained on, and is taken to be of {}", model.name, product);
}

/// A band without a meaning that is stacked beside a product, such as an elevation, may have another name this time.
void pair_others_in_turn(const WantedBands& model, const OfferedBands& offered, std::vector<std::optional<int>>& pairs,
                         Warnings& warnings) {
  const std::vector<Band>& bands = offered.catalogue.bands();
  std::vector<int> unused;
  for (const int position : offered.usable) {
    if (bands[position].common_name.empty() && std::ranges::count(pairs, position) == 0) unused.push_back(position);
  }
  std::vector<std::size_t> unpaired;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (!pairs[i] && model.bands[i].common_name.empty()) unpaired.push_back(i);
  }
  if (unused.size() != unpaired.size()) return;
  for (std::size_t turn = 0; turn < unused.size(); ++turn) {
    pairs[unpaired[turn]] = unused[turn];
    const std::string& trained = model.bands[unpaired[turn]].name;
    const std::string& given = bands[unused[turn]].name;
    if (!trained.empty() && !given.empty())
      warnings.add_reading("{} has no band {}, so {} is taken for it", offered.catalogue.name(), trained, given);
  }
}

void refuse_if_lost(const WantedBands& model, const Band& band, const BandCatalogue& scene) {
  const auto [missing, files] = scene.missing();
  if (const auto lost = bands_measuring(missing, band.common_name); !lost.empty())
    throw InputError("{} lacks {}, the {} band that {} needs", scene.name(), files[lost[0]], band.common_name,
                     model.name);
  if (const auto lost = find_band(names_of(missing), band.name); lost && band.common_name.empty())
    throw InputError("{} lacks {}, which {} needs", scene.name(), files[*lost], model.name);
}

[[noreturn]] void refuse_meaning(const WantedBands& model, std::size_t index, const OfferedBands& offered) {
  const Band& band = model.bands[index];
  const std::string& scene = offered.catalogue.name();
  const std::string name = band.common_name.empty() ? band_label(band.name, model.positions[index]) : band.common_name;
  const std::size_t found =
      bands_measuring(WantedBands::of(offered.catalogue, offered.usable).bands, band.common_name).size();
  if (found > 0) {
    throw InputError("{} has {} of {}, and {} was trained on another number; choose with {}", scene,
                     counted(found, "band"), name, model.name, option("bands"));
  }
  throw InputError("{} has no band {}{}, which {} needs{}; train on the bands that both have, with {}", scene, name,
                   offered.chosen_by_user ? fmt::format(" among {}", option("bands")) : "", model.name,
                   model.product.empty() ? "" : fmt::format(" ({} of {})", band.name, model.product), option("bands"));
}

std::vector<int> match_by_places(const WantedBands& model, const OfferedBands& offered, Warnings& warnings) {
  const bool has_same_layout = std::ssize(offered.catalogue.bands()) == model.all_bands;
  const std::vector<int>& positions = has_same_layout && !offered.chosen_by_user ? model.positions : offered.usable;
  if (positions.size() != model.bands.size()) {
    throw InputError("{} has {} but {} was trained on {}; choose them with {}", offered.catalogue.name(),
                     counted(positions.size(), "band"), model.name, model.bands.size(), option("bands"));
  }
  check_names(model, offered, positions, warnings);
  return positions;
}

}  // namespace

std::vector<int> match_bands(const WantedBands& model, const OfferedBands& offered, Warnings& warnings) {
  const BandCatalogue& scene = offered.catalogue;
  std::vector<std::optional<int>> pairs = pair_by_names(model, offered);
  const bool knows_a_sensor = !model.product.empty() || !scene.product().empty();
  const bool meanings_decide = knows_a_sensor && has_common_names(model.bands) && has_common_names(scene.bands());
  if (meanings_decide) pair_others_in_turn(model, offered, pairs, warnings);

  std::vector<int> positions;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (const auto position = pairs[i]) {
      positions.push_back(*position);
      continue;
    }
    refuse_if_lost(model, model.bands[i], scene);
    const bool can_go_by_places =
        offered.usable.size() == model.bands.size() || std::ssize(scene.bands()) == model.all_bands;
    const bool lacks_a_meaning = !model.bands[i].common_name.empty() && has_common_names(scene.bands());
    if (meanings_decide || (lacks_a_meaning && !can_go_by_places)) refuse_meaning(model, i, offered);
  }
  if (positions.size() < pairs.size()) positions = match_by_places(model, offered, warnings);
  check_numbers(model, offered, warnings);
  warn_of_other_season(model, offered, positions, warnings);
  return positions;
}

}  // namespace geo
