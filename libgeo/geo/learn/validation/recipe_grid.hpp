#pragma once

#include "geo/learn/model.hpp"

namespace geo {

/// What tuning tries.
struct RecipeGrid {
  std::vector<std::string> methods{
      "knn"};  ///< "all" stands for every one that suits the bands, but unet, which takes long
  /// Those to try, between commas. An option that is not here has the values of its `MethodOption::tuned_over`.
  OptionValues values;
  bool has_periods = false;

  bool has_all() const { return std::ranges::count(methods, "all") > 0; }
  /// Those that are not joined come first, in the order of the help.
  std::vector<std::string> method_names() const;

  /// The method with each combination of its own options' values, all complete and different.
  std::vector<Recipe> recipes(const std::string& method_name, const Spatial& spatial, const ModelSize& size,
                              std::uint64_t seed) const;
};

}  // namespace geo
