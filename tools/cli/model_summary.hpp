#pragma once

#include "context.hpp"
#include "geo/io/raster/scene.hpp"
#include "geo/learn/model.hpp"
#include "geo/learn/samples.hpp"
#include "geo/pipeline/census.hpp"
#include "summary.hpp"

namespace landsift {

/// "knn, k = 15, manhattan, scale standard, weights distance".
std::string describe_recipe(const geo::Recipe& recipe);
/// The settings that its method reads.
Json recipe_json(const geo::Recipe& recipe);

/// The run's settings with the whole recipe, whether it was given or not.
Settings settings_with(const Context& context, const geo::Model& model);

/// Each feature's name and share, the most important first; empty if the method does not tell.
std::vector<std::pair<std::string, double>> importances_of(const geo::Model& model);

/// Adds `bands`, and the files that they come from.
void summarise_bands(Summary& summary, const geo::io::Scene& scene);

/// Adds the recipe, `samples` and `classes`; with `samples`, what was left out; with `census`, what was mapped.
void summarise_model(Summary& summary, const geo::Model& model, const geo::Legend& legend, const geo::Samples* samples,
                     const geo::Census* census);

}  // namespace landsift
