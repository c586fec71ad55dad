#pragma once

// Which bands of an array stand for a model's, and in which units.

#include "geo/arrays/array.hpp"
#include "geo/learn/model.hpp"

namespace geo::arrays {

/// The place among an array's bands of each of the model's. `names` has one for each band, all empty if it has none.
/// If both sides have names, those decide, and a band that is missing is an `InputError`.
std::vector<int> choose_bands(const Model& model, const std::vector<std::string>& names, const std::string& array_name);

/// What the user says of an array: physical value = its value × scale + offset.
struct GivenUnits {
  std::optional<double> scale;
  std::optional<double> offset;
  bool are_as_trained = false;  ///< it holds the values that the training scene stored
};

/// The bands of `array`, which are the model's, with their units. If the model has units and the user gives none, the
/// array holds either the codes that the training scene stored or, in floats, physical values. Their size tells which.
std::vector<Band> bands_with_units(const Model& model, const Array& array, const GivenUnits& given);

}  // namespace geo::arrays
