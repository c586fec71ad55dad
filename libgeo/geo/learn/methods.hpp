#pragma once

#include "geo/learn/method.hpp"
#include "geo/learn/method_list.hpp"

namespace geo {

const std::vector<const Method*>& all_methods();

/// The pair that forms offer, and that tuning tries with all the others.
inline constexpr const char* usual_joined_methods = "mlp+random-forest";

/// Each once.
std::vector<const MethodOption*> options_of(const std::vector<const Method*>& methods);

/// The one that the recipe names, or several joined. A `UsageError` if there is none, or they cannot be joined.
const Method& method_of(const Recipe& recipe);

/// A `UsageError` unless the recipe, which is complete, can learn quantities.
void check_can_estimate(const Recipe& recipe);

/// "nn" is the users' word for knn with one neighbour.
Recipe with_nn_as_knn(Recipe recipe);

}  // namespace geo
