#pragma once

#include "geo/learn/recipe.hpp"

namespace geo {

/// What tuning tries.
struct RecipeGrid {
  std::vector<std::string> methods{"knn"};  ///< "all" stands for every one
  /// By the option's name. One that is not here has the values of its `MethodOption::tuned_over`.
  std::map<std::string, std::vector<std::string>> values;

  /// Each method with each combination of its own options' values, all complete and different.
  std::vector<Recipe> recipes(const Spatial& spatial, std::uint64_t seed) const;
};

}  // namespace geo
