#include "geo/learn/recipe.hpp"

#include "geo/core/error.hpp"
#include "geo/core/limits.hpp"

namespace geo {

void check_window(const char* option, int side) {
  if (side < 3 || side > limits::filter_window || side % 2 == 0)
    throw UsageError("{} takes an odd number from 3 to {}, not {}", option, limits::filter_window, side);
}

Spatial make_spatial(int denoise, std::vector<int> context) {
  if (denoise != 0) check_window("--denoise", denoise);
  for (const int side : context) check_window("--context", side);
  std::ranges::sort(context);
  context.erase(std::unique(context.begin(), context.end()), context.end());
  if (context.size() > limits::context_windows)
    throw UsageError("--context takes at most {} windows", limits::context_windows);
  return {denoise, std::move(context)};
}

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
