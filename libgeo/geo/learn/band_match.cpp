#include "geo/learn/band_match.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "geo/core/text.hpp"
#include "geo/scene/band_names.hpp"

namespace geo {
namespace {

/// The bands among which the model may choose, and their positions in the scene.
struct Candidates {
  std::vector<Band> bands;
  std::vector<int> positions;

  explicit Candidates(const OfferedBands& offered) : positions(offered.usable) {
    if (!offered.chosen_by_user) std::ranges::copy(offered.on_request, std::back_inserter(positions));
    for (const int position : positions) bands.push_back(offered.bands[position]);
  }
};

bool has_common_names(const auto& bands) {
  return std::ranges::any_of(bands, [](const auto& band) { return !band.common_name.empty(); });
}

std::optional<std::vector<int>> match_by_name(const TrainedBands& model, const Candidates& candidates) {
  const std::vector<std::string> names = names_of(candidates.bands);
  std::vector<int> positions;
  for (const ModelBand& band : model.bands) {
    const auto found = find_band(names, band.name);
    if (!found) return std::nullopt;
    positions.push_back(candidates.positions[*found]);
  }
  if (std::set(positions.begin(), positions.end()).size() != positions.size()) return std::nullopt;
  return positions;
}

class MatchByCommonName {
 public:
  MatchByCommonName(const TrainedBands& model, const std::string& model_name, const OfferedBands& offered)
      : model_(model), model_name_(model_name), offered_(offered), candidates_(offered) {}

  std::vector<int> run(Warnings& warnings) const {
    std::vector<int> positions;
    for (const ModelBand& band : model_.bands)
      positions.push_back(band.common_name.empty() ? other_band(band, warnings) : spectral_band(band));
    return positions;
  }

 private:
  /// Of several that measure the same, as in a stack of dates, it takes the one in the same place, or the same turn.
  int spectral_band(const ModelBand& band) const {
    std::vector<int> found = bands_measuring(candidates_.bands, band.common_name);
    for (int& index : found) index = candidates_.positions[index];
    if (std::ssize(offered_.bands) == model_.scene_bands && std::ranges::count(found, band.position) > 0)
      return band.position;
    if (found.size() != count_alike(band, model_.bands.data() + model_.bands.size())) refuse(band, found.size());
    return found[count_alike(band, &band)];
  }

  /// Such as an elevation, stacked beside a product.
  int other_band(const ModelBand& band, Warnings& warnings) const {
    std::vector<std::string> names;
    std::vector<int> positions;
    for (const int position : candidates_.positions) {
      if (!offered_.bands[position].common_name.empty()) continue;
      names.push_back(offered_.bands[position].name);
      positions.push_back(position);
    }
    if (const auto found = find_band(names, band.name)) return positions[*found];
    if (names.size() != count_alike(band, model_.bands.data() + model_.bands.size())) refuse(band, 0);
    const std::size_t turn = count_alike(band, &band);
    if (!names[turn].empty() && !band.name.empty())
      warnings.add("{} has no band {}, so {} is taken for it", offered_.scene, band.name, names[turn]);
    return positions[turn];
  }

  /// How many of the model's bands before `end` have the common name of `band`.
  std::size_t count_alike(const ModelBand& band, const ModelBand* end) const {
    return std::ranges::count(model_.bands.data(), end, band.common_name, &ModelBand::common_name);
  }

  [[noreturn]] void refuse(const ModelBand& band, std::size_t found) const {
    const std::string name = band.common_name.empty() ? band_label(band.name, band.position) : band.common_name;
    if (const auto missing = bands_measuring(offered_.missing, band.common_name); !missing.empty())
      throw InputError("{} lacks {}, the {} band that {} needs", offered_.scene, offered_.missing_files[missing[0]],
                       name, model_name_);
    if (found > 0) {
      throw InputError("{} has {} of {}, and {} was trained on another number; choose with --bands", offered_.scene,
                       counted(found, "band"), name, model_name_);
    }
    throw InputError("{} has no band {}{}, which {} needs{}; train on the bands that both have, with --bands",
                     offered_.scene, name, offered_.chosen_by_user ? " among --bands" : "", model_name_,
                     model_.product.empty() ? "" : fmt::format(" ({} of {})", band.name, model_.product));
  }

  const TrainedBands& model_;
  const std::string& model_name_;
  const OfferedBands& offered_;
  Candidates candidates_;
};

}  // namespace

bool was_physical(const ModelBand& trained, const Band& product_band) {
  constexpr double brightest_reflectance = 2;
  const double largest_code = std::min(largest_of(product_band.type), largest_of(PixelType::uint16));
  const double largest = is_integer(product_band.type) ? largest_code * product_band.scale + product_band.offset : 0;
  return std::max(std::abs(trained.low), std::abs(trained.high)) <= std::max(largest, brightest_reflectance);
}

bool is_physical(double value, const ModelBand& trained) {
  const double stored = std::max(std::abs(trained.low), std::abs(trained.high));
  const double physical = std::abs(stored * trained.scale + trained.offset);
  return (value * value < stored * physical) == (physical < stored);
}

std::vector<int> match_bands(const TrainedBands& model, const std::string& model_name, const OfferedBands& offered,
                             Warnings& warnings) {
  if (has_common_names(offered.bands) && has_common_names(model.bands) && !(model.product + offered.product).empty())
    return MatchByCommonName(model, model_name, offered).run(warnings);
  if (has_common_names(offered.bands) && std::ranges::count(offered.bands, UnitsFrom::product, &Band::units_from) > 0) {
    warnings.add(
        "{} does not know the sensor that it was trained on, so the map is right only if that had the band numbers and "
        "units of {}; a model trained on a product's own folder or archive serves other sensors and years",
        model_name, offered.product);
  }
  if (auto positions = match_by_name(model, Candidates(offered))) return *positions;
  for (const ModelBand& band : model.bands) {
    if (const auto missing = find_band(names_of(offered.missing), band.name))
      throw InputError("{} lacks {}, which {} needs", offered.scene, offered.missing_files[*missing], model_name);
  }

  std::vector<int> positions = offered.usable;
  if (!offered.chosen_by_user && std::ssize(offered.bands) == model.scene_bands) {
    positions.clear();
    for (const ModelBand& band : model.bands) positions.push_back(band.position);
  }
  if (positions.size() != model.bands.size()) {
    throw InputError("{} has {} but {} was trained on {}; choose them with --bands", offered.scene,
                     counted(positions.size(), "band"), model_name, model.bands.size());
  }
  std::vector<std::string> disagreeing;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const std::string& given = offered.bands[positions[i]].name;
    const std::string& trained = model.bands[i].name;
    if (!given.empty() && !trained.empty() && !find_band({given}, trained))
      disagreeing.push_back(fmt::format("{} for {}", given, trained));
  }
  if (!disagreeing.empty()) {
    warnings.add("the band names of {} and {} disagree, so bands are matched by position: {:.400}", offered.scene,
                 model_name, join(disagreeing));
  }
  return positions;
}

}  // namespace geo
