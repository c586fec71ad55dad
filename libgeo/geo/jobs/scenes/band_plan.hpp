#pragma once

// Which bands are read of each acquisition, and which of them the indices take.

#include "geo/jobs/scenes/scene_spec.hpp"
#include "geo/jobs/scenes/stacks.hpp"
#include "geo/scene/indexed_source.hpp"

namespace geo::jobs {

/// Gives each stack the positions of the bands that `spec` lists, or else of those that all have and that are worth
/// training on; and then of those that only its indices need.
IndexPlan choose_bands(const Stacks& stacks, const SceneSpec& spec);

/// The same for the bands that `model` was trained on, in its units: those of `kept`, unless that is null.
IndexPlan match_bands(const Stacks& stacks, const SceneSpec& spec, const Model& model, const Preparation* kept,
                      const std::string& model_name);

/// Of the bands that are features, by their common names if they can, and of the indices. An index that has the name of
/// a band is a `UsageError`.
std::vector<std::string> feature_names(const Stack& stack, const IndexPlan& plan);

/// What a model keeps of the bands that are read of `stack`.
std::vector<ModelBand> describe_inputs(const Stack& stack);

}  // namespace geo::jobs
