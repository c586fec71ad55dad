#pragma once

// What a model keeps of the options that made its bands, and how those serve another scene.

#include "geo/jobs/scenes/scene_spec.hpp"
#include "geo/learn/model.hpp"

namespace geo::jobs {

/// The value of an option that sets aside what a model has kept.
inline constexpr const char* not_kept = "none";

/// What a model keeps, with the options that build its steps again.
struct Kept : Preparation {
  SceneRecipe recipe;

  /// The model has a preparation.
  explicit Kept(const Model& model);
};

/// What a model keeps of a complete `spec`, but for its steps, its bands and its pixels' size.
Preparation to_keep(const SceneSpec& spec);

/// The size in metres that a model keeps of the pixels of `grid`, or 0 if they are just the scene's `own`.
double pixel_size_to_keep(const SceneRecipe& recipe, const Grid& grid, const Grid& own);

/// That size as a value of `--resolution` for a grid in `crs`; empty if the model keeps none.
std::string kept_resolution(const Kept& kept, const std::string& crs);

/// Fills in what `spec` leaves open. `model` is for messages.
void take_options_from(const Kept& kept, const std::string& model, SceneSpec& spec, Warnings& warnings);

/// By a hash of each one's date and name.
std::map<std::string, std::string> checksums_of_masks(const std::vector<std::string>& masks);

/// An `InputError` if one of `masks` was used in training, and has changed since.
void check_masks_unchanged(const std::vector<std::string>& masks, const Preparation& kept, const std::string& model);

}  // namespace geo::jobs
