#include "geo/learn/method.hpp"

#include <cmath>

#include "geo/core/text.hpp"
#include "geo/learn/fit.hpp"
#include "geo/learn/validation/test_in_scene.hpp"

namespace geo {
namespace {

Method::About with_balance(Method::About facts) {
  std::erase(facts.options, &balance_option);
  if (facts.probabilities) facts.options.push_back(&balance_option);
  return facts;
}

}  // namespace

std::string MethodOption::checked(const std::string& value) const {
  if (std::ranges::count(choices, casefold(value)) > 0) return casefold(value);
  if (kind == Kind::choice)
    throw UsageError("{} takes {}, not '{}'", option(name), join({choices.begin(), choices.end()}, " or "), value);
  std::vector<std::string> items = kind == Kind::integers ? split(value, ",") : std::vector{value};
  if (items.empty() || items.size() > most_items)
    throw UsageError("{} takes from 1 to {} numbers, not '{}'", option(name), most_items, value);
  for (std::string& item : items) {
    const double number = parse_number(item).value_or(NAN);
    if (!(number >= minimum && number <= maximum && (kind == Kind::number || number == std::floor(number)))) {
      throw UsageError("{} takes a {}number from {} to {}, not '{}'", option(name),
                       kind == Kind::number ? "" : "whole ", minimum, maximum, item);
    }
    if (kind != Kind::number && std::fmod(number, multiple) != 0)
      throw UsageError("{} takes multiples of {}, not '{}'", option(name), multiple, item);
    item = fmt::format("{}", number);
  }
  return join(items, ",");
}

Method::Method(About facts) : about(with_balance(std::move(facts))) {}

const MethodOption* Method::find_option(std::string_view name) const {
  const auto found = std::ranges::find(about.options, name, &MethodOption::name);
  return found == about.options.end() ? nullptr : *found;
}

Recipe Method::complete(Recipe given, const ModelSize& size) const {
  for (auto& [name, value] : given.options) {
    const MethodOption* known = find_option(name);
    if (!known) throw UsageError("{} has no meaning for {}", option(name), about.name);
    value = known->checked(value);
  }
  for (const MethodOption* option : about.options) given.options.emplace(option->name, fallback(*option, size));
  given.options["scale"] = enum_name(scale_for(given.choice<ScaleKind>("scale")));
  return given;
}

void Method::test(const Dataset& training, const Dataset& held_out, std::span<const Recipe> recipes,
                  const SearchChoice& search, const Tested& tested, const Progress& progress) const {
  Warnings ignored;
  Model model = fit_model(training, recipes[0], Task::on(*search.backend, ignored, progress));
  const Matrix features = model.scaling.apply(held_out.features);
  for (std::size_t index = 0; index < recipes.size(); ++index) {
    model.recipe = recipes[index];
    tested(index, about.needs_surroundings
                      ? classify_in_scene(model, held_out, *search.backend, search.kind)
                      : search.backend->make_predictor(model, search.kind)->predict(features, false));
  }
}

Recipe Method::shared_work(Recipe recipe) const {
  recipe.options.erase("balance");
  return recipe;
}

}  // namespace geo
