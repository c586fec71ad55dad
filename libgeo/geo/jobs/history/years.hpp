#pragma once

// A long series as one scene for each year, all on one grid.

#include "geo/features/composite/seasons.hpp"
#include "geo/jobs/scenes/open_scene.hpp"

namespace geo::jobs {

struct SeasonScene {
  Season season;
  std::optional<OpenScene> scene;  ///< none if it has no acquisitions that the model can use
};

/// The model's periods in each year, from the first that has data to the last. `--from` and `--to` limit the years. A
/// model that knows no periods is given the composite of each whole year.
std::vector<SeasonScene> open_years(Job& job, SceneSpec spec, const Model& model, const std::string& model_name);

}  // namespace geo::jobs
