#include "geo/learn/methods.hpp"

namespace geo {

const std::vector<const Method*>& all_methods() {
#define GEO_ADDRESS(name) &methods::name(),
  static const std::vector<const Method*> all{GEO_METHODS(GEO_ADDRESS)};
  return all;
}

std::vector<const MethodOption*> all_method_options() {
  std::vector<const MethodOption*> options;
  for (const Method* method : all_methods()) {
    for (const MethodOption* option : method->about.options) {
      if (std::ranges::count(options, option->name, &MethodOption::name) == 0) options.push_back(option);
    }
  }
  return options;
}

const Method* find_method(std::string_view name) {
  for (const Method* method : all_methods()) {
    if (method->about.name == name) return method;
  }
  return nullptr;
}

const Method& method_of(const Recipe& recipe) {
  if (const Method* method = find_method(recipe.method)) return *method;
  throw UsageError("there is no method '{}'", recipe.method);
}

}  // namespace geo
