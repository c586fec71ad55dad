#pragma once

// Which bands are read of each acquisition, and which of them the indices take.

#include "geo/features/index/indexed_source.hpp"
#include "geo/jobs/scenes/scene_spec.hpp"
#include "geo/jobs/scenes/stacks.hpp"

namespace geo::jobs {

/// The deliveries that are pooled, and what is made of each. A single scene is one sensor.
struct Sensor {
  Stacks stacks;
  IndexPlan plan;

  std::size_t feature_count() const { return plan.features + plan.indices.size(); }
};

/// Gives each stack the positions of the bands that `spec` lists, or else of those that all of its sensor have and that
/// are worth training on; and then of those that only the indices need. A sensor of which nothing is wanted is left
/// out.
std::vector<Sensor> choose_bands(const Stacks& stacks, const SceneSpec& spec);

/// The same for the bands that `model` was trained on, in its units: those of `kept`, unless that is null.
std::vector<Sensor> match_bands(const Stacks& stacks, const SceneSpec& spec, const Model& model,
                                const Preparation* kept, const std::string& model_name);

/// Of the bands that are features, by their common names if they can, and of the indices. An index that has the name of
/// a band is a `UsageError`.
std::vector<std::string> feature_names(const Sensor& sensor);

/// Enters what is read of the first acquisition of each sensor.
void describe_inputs(const std::vector<Sensor>& sensors, Preparation& kept);

}  // namespace geo::jobs
