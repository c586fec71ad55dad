#include "geo/learn/method.hpp"

#include <cmath>

#include "geo/core/text.hpp"
#include "geo/learn/train.hpp"

namespace geo {

std::string MethodOption::checked(const std::string& value) const {
  if (kind == Kind::choice) {
    if (std::ranges::count(choices, casefold(value)) > 0) return casefold(value);
    throw UsageError("{} takes {}, not '{}'", spelling(), join({choices.begin(), choices.end()}, " or "), value);
  }
  const double number = parse_number(value).value_or(NAN);
  if (number >= minimum && number <= maximum && (kind == Kind::number || number == std::floor(number)))
    return fmt::format("{}", number);
  throw UsageError("{} takes a {}number from {} to {}, not '{}'", spelling(), kind == Kind::integer ? "whole " : "",
                   minimum, maximum, value);
}

const MethodOption* Method::find_option(std::string_view name) const {
  const auto found = std::ranges::find(about.options, name, &MethodOption::name);
  return found == about.options.end() ? nullptr : *found;
}

Recipe Method::complete(Recipe given, std::size_t samples) const {
  for (auto& [name, value] : given.options) {
    const MethodOption* option = find_option(name);
    if (!option) throw UsageError("{} has no meaning for {}", MethodOption{name}.spelling(), about.name);
    value = option->checked(value);
  }
  for (const MethodOption* option : about.options) given.options.emplace(option->name, fallback(*option, samples));
  given.options["scale"] = enum_name(scale_for(given.choice<ScaleKind>("scale")));
  return given;
}

void Method::test(const Samples& training, const Matrix& values, std::span<const Recipe> recipes,
                  const SearchChoice& search, const Tested& tested, const Progress& progress) const {
  for (std::size_t index = 0; index < recipes.size(); ++index) {
    Warnings ignored;
    const Model model = fit_model(training, recipes[index], ignored, part_of(progress, index, recipes.size()));
    tested(index, search.backend->make_predictor(model, search.kind)->predict(model.scaling.apply(values), false).best);
  }
}

}  // namespace geo
