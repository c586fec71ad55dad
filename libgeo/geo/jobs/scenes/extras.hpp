#pragma once

#include "geo/features/extend/extended_source.hpp"
#include "geo/jobs/scenes/scene_spec.hpp"

namespace geo::jobs {

/// The rasters of `--extra` and then that of `--dem`, on the grid of `scene`. If a `model` was trained with such, they
/// are read as those were.
std::vector<ExtendedSource::Extra> open_extras(Job& job, const SceneRecipe& recipe, const RasterInfo& scene,
                                               const Model* model);

}  // namespace geo::jobs
