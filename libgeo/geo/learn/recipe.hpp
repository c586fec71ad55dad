#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "geo/core/text.hpp"
#include "geo/features/context/spatial.hpp"
#include "geo/learn/names.hpp"

namespace geo {

/// Values as they would be typed, by the option's name.
using OptionValues = std::map<std::string, std::string>;

/// The choices that shape a model.
struct Recipe {
  std::string method = "knn";
  OptionValues options;  ///< the method's own; `Method::complete` checks them and adds the defaults
  Spatial spatial;
  std::uint64_t seed = 0;
  bool is_of_parcels = false;  ///< a sample is the mean and the deviation of a polygon's pixels
  /// The side of the majority filter that its maps get unless the user names another, or 0. None leaves it to `auto`.
  std::optional<int> majority;

  bool operator==(const Recipe&) const = default;

  /// More than one if they are joined, as in "mlp+random-forest".
  std::vector<std::string> method_names() const { return split(method, "+"); }

  int integer(const std::string& option) const { return std::stoi(options.at(option)); }

  std::vector<int> integers(const std::string& option) const {
    std::vector<int> numbers;
    for (const std::string& item : split(options.at(option), ",")) numbers.push_back(std::stoi(item));
    return numbers;
  }

  /// None if it has a word in place of a number, or is no option of the method.
  std::optional<double> number(const std::string& option) const {
    return options.contains(option) ? parse_number(options.at(option)) : std::nullopt;
  }

  template <class Enum>
  Enum choice(const std::string& option) const {
    return enum_from<Enum>(options.at(option)).value();
  }
};

}  // namespace geo
