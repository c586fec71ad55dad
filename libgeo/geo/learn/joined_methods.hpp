#pragma once

#include "geo/learn/method.hpp"

namespace geo {

/// The method whose probabilities are the mean of those of `members`. It has all their options, and they share one
/// scaling.
std::unique_ptr<Method> join_methods(std::vector<const Method*> members);

/// Gives a model of joined methods a member for each, without arrays. Any other model has none.
void add_members(Model& model);

}  // namespace geo
