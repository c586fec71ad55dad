#include "geo/jobs/scenes/model_order.hpp"

#include "geo/catalogue/band_names.hpp"
#include "geo/learn/checks/model_bands.hpp"

namespace geo::jobs {

std::vector<int> ModelOrder::among_computed(std::size_t optional) const {
  const BandCatalogue computed(scene.name, scene.bands);
  std::vector<int> positions =
      geo::match_bands(wanted_by_model(model, model_name), {computed, all_positions(scene.bands.size())}, warnings);
  for (auto added = static_cast<int>(optional); added < std::ssize(scene.bands); ++added) {
    if (std::ranges::count(positions, added) == 0)
      throw UsageError("{} was trained without {}; leave it out", model_name, scene.bands[added].name);
  }
  return positions;
}

std::vector<int> ModelOrder::of_extras(std::size_t count) const {
  const std::vector<std::string> names = names_of(scene.bands);
  std::vector<int> positions = all_positions(names.size());
  const auto first = static_cast<int>(names.size() - count);
  std::vector<int> unused(positions.begin() + first, positions.end());
  std::vector<int> unmatched;
  for (int place = first; place < std::ssize(names); ++place) {
    const auto found = std::ranges::find(unused, model.bands[place].name, [&](int band) { return names[band]; });
    if (found == unused.end()) {
      unmatched.push_back(place);
      continue;
    }
    positions[place] = *found;
    unused.erase(found);
  }
  for (std::size_t i = 0; i < unmatched.size(); ++i) {
    positions[unmatched[i]] = unused[i];
    warnings.add_reading("{} takes the place of {}, which {} was trained on", names[unused[i]],
                         model.bands[unmatched[i]].name, model_name);
  }
  return positions;
}

std::vector<int> ModelOrder::of_sensors(std::size_t sensors) const {
  const BandCatalogue computed(scene.name, scene.bands);
  const auto pairs = pair_by_names(wanted_by_model(model, model_name), {computed, all_positions(scene.bands.size())});
  std::vector<int> positions;
  for (const std::optional<int>& position : pairs) {
    if (position && std::ranges::count(positions, *position) == 0) positions.push_back(*position);
  }
  if (positions.size() == pairs.size()) return positions;
  // Those of one sensor were made in the model's order, whatever they are called.
  if (sensors == 1) return all_positions(scene.bands.size());
  throw InputError("the bands of {} cannot be put in the order of {}; give the sensors as they were in training",
                   scene.name, model_name);
}

}  // namespace geo::jobs
