#include "geo/learn/recipe.hpp"

#include "geo/core/error.hpp"
#include "geo/core/limits.hpp"

namespace geo {

std::vector<std::string> Recipe::method_names() const { return split(method, "+"); }

std::vector<int> Recipe::integers(const std::string& option) const {
  std::vector<int> numbers;
  for (const std::string& item : split(options.at(option), ",")) numbers.push_back(std::stoi(item));
  return numbers;
}

std::optional<double> Recipe::number(const std::string& option) const {
  return options.contains(option) ? parse_number(options.at(option)) : std::nullopt;
}

}  // namespace geo
