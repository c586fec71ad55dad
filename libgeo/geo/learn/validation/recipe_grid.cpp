#include "geo/learn/validation/recipe_grid.hpp"

#include <utility>

#include "geo/core/text.hpp"
#include "geo/learn/methods.hpp"

namespace geo {

std::vector<std::string> RecipeGrid::method_names() const {
  std::vector<std::string> names;
  for (const Method* method : all_methods()) {
    const bool suits = !method->about.needs_surroundings && (has_periods || !method->about.needs_periods);
    if ((has_all() && suits) || std::ranges::count(methods, method->about.name) > 0)
      names.push_back(method->about.name);
  }
  if (has_all()) names.emplace_back(usual_joined_methods);
  for (const std::string& name : methods) {
    if (name != "all" && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

std::vector<Recipe> RecipeGrid::recipes(const std::string& method_name, const Spatial& spatial, const ModelSize& size,
                                        std::uint64_t seed) const {
  std::vector<Recipe> combinations{{method_name, {}, spatial, seed}};
  const Method& method = method_of(combinations[0]);
  for (const MethodOption* option : method.about.options) {
    const std::string name(option->name);
    const std::string list = values.contains(name) ? values.at(name) : std::string(option->tuned_over);
    if (list.empty()) continue;
    for (Recipe recipe : std::exchange(combinations, {})) {
      for (const std::string& value : option->tuned_over.empty() ? std::vector{list} : split(list, ",")) {
        recipe.options[name] = value;
        combinations.push_back(recipe);
      }
    }
  }
  std::vector<Recipe> all;
  for (const Recipe& given : combinations) {
    const Recipe recipe = method.complete(given, size);
    const bool wanted = values.contains("scale") || method.tunes_scale(recipe.choice<ScaleKind>("scale"), spatial);
    if (wanted && std::ranges::count(all, recipe) == 0) all.push_back(recipe);
  }
  return all;
}

}  // namespace geo
