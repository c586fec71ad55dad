#include "geo/learn/validation/test_in_scene.hpp"

#include "geo/learn/checks/model_bands.hpp"
#include "geo/learn/classification.hpp"
#include "geo/samples/surroundings.hpp"

namespace geo {

Scores classify_in_scene(Model model, const Dataset& samples, const Backend& backend, SearchKind search) {
  constexpr int tile_side = 512;
  model.recipe.spatial = {};  // the surroundings have been through the filters
  for (const Band& band : samples.bands) model.bands.push_back(to_model_band(band, 0, 0, 0));
  const std::unique_ptr<Kernel> kernel = backend.make_kernel(Classification{&model, model.inputs(), {}, search});

  Scores scores(model.size(), samples.origins.size(), false);
  for (const std::vector<std::uint32_t>& rows : rows_by_square(samples.origins, tile_side)) {
    std::vector<Origin> places(rows.size());
    std::ranges::transform(rows, places.begin(), [&](std::uint32_t row) { return samples.origins[row]; });
    const Window window = bounds_of(places);
    const Tile map = kernel->run(samples.surroundings->read(kernel->input_window(window)), window);
    for (const std::uint32_t row : rows) {
      const Origin& place = samples.origins[row];
      const auto id = static_cast<ClassId>(map.bands[0].at(window.offset(place.col, place.row)));
      scores.best[row] = model.legend.find(id) ? model.legend.index_of(id) : math::no_class;
    }
  }
  return scores;
}

}  // namespace geo
