#pragma once

// What summaries, reports and the metadata of maps say of a model.

#include "geo/learn/model.hpp"
#include "geo/maps/census.hpp"
#include "geo/report/json.hpp"
#include "geo/samples/dataset.hpp"

namespace geo {

/// "knn, k = 15, manhattan, scale standard, weights distance". The recipe is complete.
std::string describe_recipe(const Recipe& recipe);
/// The settings that its method reads.
Json recipe_json(const Recipe& recipe);
/// The recipe and the number of samples, as they would be typed.
std::vector<std::pair<std::string, std::string>> model_settings(const Model& model);
/// The words of a command line that ask for its recipe, without the options that are as by default.
std::vector<std::string> typed_recipe(const Model& model);

/// Each feature's name and share, the most important first; empty if the method does not tell.
std::vector<std::pair<std::string, double>> importances_of(const Model& model);

/// A class of a model, and what it covers of a map.
struct ClassEntry {
  LandClass land_class;
  std::size_t samples = 0;
  std::optional<std::uint64_t> pixels;
  std::optional<double> hectares;
};

/// One for each class of `legend`. `census` is null if there is no map.
std::vector<ClassEntry> class_entries(const Model& model, const Legend& legend, const Census* census);
Json classes_json(const std::vector<ClassEntry>& classes);

/// Of signatures in the stored units of `bands`.
Signatures in_physical_units(Signatures signatures, const std::vector<Band>& bands);

}  // namespace geo
