#pragma once

#include "geo/learn/method.hpp"
#include "geo/learn/method_list.hpp"

namespace geo {

const std::vector<const Method*>& all_methods();

/// The options of all methods, each once.
std::vector<const MethodOption*> all_method_options();

/// Null if there is none of that name.
const Method* find_method(std::string_view name);

/// A `UsageError` if the recipe names none.
const Method& method_of(const Recipe& recipe);

}  // namespace geo
