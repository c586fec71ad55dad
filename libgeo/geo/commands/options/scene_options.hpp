#pragma once

// The options that make a scene or a series of its files. Few have a default, since a model may supply them.

#include "geo/commands/options/options.hpp"
#include "geo/jobs/scenes/scene_spec.hpp"

namespace geo::commands {

Option& add_scene(Options& options, SceneSpec& scene, const std::string& name = "scene");

void add_list(Options& options, SceneSpec& scene);

/// The groups "Bands" and "Masks".
void add_band_reading(Options& options, SceneSpec& scene);

/// The groups "Series" and "Further bands and the grid".
void add_features_and_grid(Options& options, SceneSpec& scene);

/// All of those but the scene itself.
void add_scene_reading(Options& options, SceneSpec& scene);

std::vector<Option*> scene_reading_options(Options& options);

}  // namespace geo::commands
