#include "geo/jobs/scenes/added_steps.hpp"

#include "geo/jobs/folders.hpp"

namespace geo::jobs {

std::vector<ExtendedSource::Extra> open_added_steps(Job& job, const SceneRecipe& recipe, const RasterInfo& scene,
                                                    const Model* model) {
  std::vector<ExtendedSource::Extra> extras;
  std::vector<std::string> taken = names_of(scene.bands);
  for (const AddedStep* step : added_steps) {
    if (!recipe.added.contains(step->option)) continue;
    for (const std::string& path : recipe.added.at(step->option)) {
      std::span<const ModelBand> trained;
      if (model && model->bands.size() > taken.size()) trained = std::span(model->bands).subspan(taken.size());
      ExtendedSource::Extra& extra = extras.emplace_back(step->open({job, path, scene, taken, trained}));
      extra.settings[step->option] = {without_folders(path)};
      taken.insert(taken.end(), extra.names.begin(), extra.names.end());
    }
  }
  return extras;
}

}  // namespace geo::jobs
