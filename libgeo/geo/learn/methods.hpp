#pragma once

#include "geo/learn/method.hpp"
#include "geo/learn/method_list.hpp"

namespace geo {

const std::vector<const Method*>& all_methods();

/// The pair that forms offer, and that tuning tries with all the others.
inline constexpr const char* usual_joined_methods = "mlp+random-forest";

/// The value of `--method` that leaves the choice to the data.
inline constexpr const char* auto_word = "auto";
const Method& automatic_method();

/// Each once.
std::vector<const MethodOption*> options_of(const std::vector<const Method*>& methods);

/// The one that the recipe names, or several joined. A `UsageError` if there is none, or they cannot be joined.
const Method& method_of(const Recipe& recipe);

/// How many pixels to each side a prediction depends on, through the recipe's filters and its method. It is complete.
int halo_of(const Recipe& recipe);

/// A `UsageError` unless the recipe, which is complete, can learn quantities.
void check_can_estimate(const Recipe& recipe);

/// "nn" is the users' word for knn with one neighbour.
Recipe with_nn_as_knn(Recipe recipe);

/// The method whose probabilities are the mean of those of `members`. It has all their options, and they share one
/// scaling.
std::unique_ptr<Method> join_methods(std::vector<const Method*> members);

/// Gives a model of joined methods a member for each, without arrays. Any other model has none.
void add_members(Model& model);

}  // namespace geo
