#pragma once

// The rules by which `--method auto` goes from the shape of the data to the recipes that are likely to suit it.
// docs/methods.md has them as a table.

#include "geo/core/task.hpp"
#include "geo/learn/recipe.hpp"
#include "geo/samples/dataset.hpp"

namespace geo::automatic {

/// The scene that samples are of, if they can be read again through other filters.
struct Scene {
  std::size_t pixels = 0;
  std::optional<double> pixel_metres;
  bool is_of_one_season = true;
};

/// The likeliest comes first. Each has what was `asked` for beside the method, and no other filters if that has any.
/// `samples` have been through those. `scene` may be null.
std::vector<Recipe> likely_recipes(const Recipe& asked, const Dataset& samples, const Scene* scene);

/// None unless it pays on such data, and the task's device would finish in minutes.
std::optional<Recipe> worthwhile_unet(const Recipe& asked, const Dataset& samples, const Scene& scene,
                                      const Task& task);

}  // namespace geo::automatic
