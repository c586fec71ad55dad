#include "geo/learn/recipe_grid.hpp"

#include <utility>

#include "geo/core/text.hpp"
#include "geo/learn/methods.hpp"

namespace geo {

std::vector<std::string> RecipeGrid::method_names() const {
  std::vector<std::string> names;
  for (const Method* method : all_methods()) {
    if (has_all() || std::ranges::count(methods, method->about.name) > 0) names.push_back(method->about.name);
  }
  if (has_all()) names.emplace_back(usual_joined_methods);
  for (const std::string& name : methods) {
    if (name != "all" && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

std::vector<Recipe> RecipeGrid::recipes(const Spatial& spatial, const ModelSize& size, std::uint64_t seed) const {
  std::vector<Recipe> all;
  for (const std::string& method_name : method_names()) {
    const Method* method = &method_of({method_name});
    std::vector<Recipe> own{{method_name, {}, spatial, seed}};
    for (const MethodOption* option : method->about.options) {
      const std::string name(option->name);
      const std::string list = values.contains(name) ? values.at(name) : std::string(option->tuned_over);
      if (list.empty()) continue;
      const std::vector<std::string> tried = option->tuned_over.empty() ? std::vector{list} : split(list, ",");
      for (Recipe recipe : std::exchange(own, {})) {
        for (const std::string& value : tried) {
          recipe.options[name] = value;
          own.push_back(recipe);
        }
      }
    }
    for (const Recipe& given : own) {
      const Recipe recipe = method->complete(given, size);
      const bool wanted = values.contains("scale") || method->tunes_scale(recipe.choice<ScaleKind>("scale"), spatial);
      if (wanted && std::ranges::count(all, recipe) == 0) all.push_back(recipe);
    }
  }
  return all;
}

}  // namespace geo
