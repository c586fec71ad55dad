#pragma once

// Steps that add bands which are the same on every date. Each has a file in added/.

#include "geo/features/extend/extended_source.hpp"
#include "geo/features/scene_recipe.hpp"
#include "geo/jobs/job.hpp"
#include "geo/learn/model.hpp"

namespace geo::jobs {

/// From this follow its option in every command, and that a model keeps the option's files and finds them again.
struct AddedStep {
  struct Request {
    Job& job;
    const std::string& path;                ///< one value of its option
    const RasterInfo& scene;                ///< whose grid the new bands are to have
    const std::vector<std::string>& taken;  ///< the names of the bands so far
    std::span<const ModelBand> trained;     ///< a model's bands from the first new one on; may be empty
  };

  const char* option;
  const char* help;
  bool may_repeat;
  bool is_overlay;  ///< its file is never taken for a band of the scene in whose folder it lies
  ExtendedSource::Extra (*open)(const Request& request);
};

/// In the order of their bands. added/NAME.cpp defines `added::NAME`.
#define GEO_ADDED_STEPS(STEP) \
  STEP(extra)                 \
  STEP(terrain)

namespace added {
#define GEO_DECLARE_STEP(name) extern const AddedStep name;
GEO_ADDED_STEPS(GEO_DECLARE_STEP)
#undef GEO_DECLARE_STEP
}  // namespace added

#define GEO_STEP_ADDRESS(name) &added::name,
inline constexpr const AddedStep* added_steps[] = {GEO_ADDED_STEPS(GEO_STEP_ADDRESS)};
#undef GEO_STEP_ADDRESS

/// Those that the recipe asks for. If a `model` was trained with such, they are read as those were.
std::vector<ExtendedSource::Extra> open_added_steps(Job& job, const SceneRecipe& recipe, const RasterInfo& scene,
                                                    const Model* model);

}  // namespace geo::jobs
