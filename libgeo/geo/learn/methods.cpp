#include "geo/learn/methods.hpp"

#include <mutex>

namespace geo {
namespace {

const Method& single_method(const std::string& name) {
  for (const Method* method : all_methods()) {
    if (method->about.name == name) return *method;
  }
  throw UsageError("there is no method '{}'", name);
}

}  // namespace

const std::vector<const Method*>& all_methods() {
#define GEO_ADDRESS(name) &methods::name(),
  static const std::vector<const Method*> all{GEO_METHODS(GEO_ADDRESS)};
  return all;
}

std::vector<const MethodOption*> options_of(const std::vector<const Method*>& methods) {
  std::vector<const MethodOption*> options;
  for (const Method* method : methods) {
    for (const MethodOption* option : method->about.options) {
      if (std::ranges::count(options, option->name, &MethodOption::name) == 0) options.push_back(option);
    }
  }
  return options;
}

const Method& method_of(const Recipe& recipe) {
  if (recipe.method == auto_word) return automatic_method();
  if (recipe.method.find('+') == std::string::npos) return single_method(recipe.method);
  std::vector<const Method*> members;
  for (const std::string& name : recipe.method_names()) {
    const Method* member = &single_method(name);
    if (!member->about.probabilities) throw UsageError("{} gives no probabilities, so + cannot join it", name);
    if (std::ranges::count(members, member) > 0) throw UsageError("{} lists {} twice", option("method"), name);
    members.push_back(member);
  }
  if (members.size() < 2) throw UsageError("there is no method '{}'", recipe.method);
  // Like the single methods, these have no state, and last as long as the program.
  static std::map<std::vector<const Method*>, std::unique_ptr<Method>> joined;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (!joined.contains(members)) joined[members] = join_methods(members);
  return *joined[members];
}

int halo_of(const Recipe& recipe) { return recipe.spatial.halo() + method_of(recipe).halo(recipe); }

void check_can_estimate(const Recipe& recipe) {
  if (!method_of(recipe).about.quantities) {
    std::vector<std::string> able;
    for (const Method* method : all_methods()) {
      if (method->about.quantities) able.push_back(method->about.name);
    }
    throw UsageError("{} needs classes; quantities are learnt by {}", recipe.method, join(able));
  }
  if (recipe.choice<ScaleKind>("scale") == ScaleKind::lda) throw UsageError("{} needs classes", option("scale", "lda"));
  if (recipe.number("balance") > 0) throw UsageError("{} needs classes", option("balance"));
}

Recipe with_nn_as_knn(Recipe recipe) {
  std::vector<std::string> names = recipe.method_names();
  if (std::ranges::count(names, "nn") == 0) return recipe;
  std::ranges::replace(names, std::string("nn"), std::string("knn"));
  recipe.method = join(names, "+");
  if (parse_number(recipe.options.emplace("k", "1").first->second) != 1)
    throw UsageError("{} is 1 with {}; use {}", option("k"), option("method", "nn"), option("method", "knn"));
  return recipe;
}

}  // namespace geo
