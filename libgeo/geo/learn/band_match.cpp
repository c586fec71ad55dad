#include "geo/learn/band_match.hpp"

#include <algorithm>
#include <set>

#include "geo/core/text.hpp"
#include "geo/scene/band_names.hpp"

namespace geo {
namespace {

std::optional<std::vector<int>> match_by_name(const Model& model, const OfferedBands& offered) {
  std::vector<std::string> names;
  for (const int position : offered.usable) names.push_back(offered.names[position]);
  std::vector<int> positions;
  for (const ModelBand& band : model.bands) {
    const auto found = find_band(names, band.name);
    if (!found) return std::nullopt;
    positions.push_back(offered.usable[*found]);
  }
  if (std::set(positions.begin(), positions.end()).size() != positions.size()) return std::nullopt;
  return positions;
}

}  // namespace

std::vector<int> match_bands(const Model& model, const std::string& model_name, const OfferedBands& offered,
                             Warnings& warnings) {
  if (auto positions = match_by_name(model, offered)) return *positions;

  std::vector<int> positions = offered.usable;
  if (!offered.chosen_by_user && std::ssize(offered.names) == model.scene_bands) {
    positions.clear();
    for (const ModelBand& band : model.bands) positions.push_back(band.position);
  }
  if (positions.size() != model.bands.size()) {
    throw InputError("{} has {} but {} was trained on {}; choose them with --bands", offered.scene,
                     counted(positions.size(), "band"), model_name, model.bands.size());
  }
  std::vector<std::string> disagreeing;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const std::string& given = offered.names[positions[i]];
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
