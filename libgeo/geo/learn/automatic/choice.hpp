#pragma once

#include "geo/learn/automatic/rules.hpp"

namespace geo::automatic {

/// The same pixels as the samples, through the recipe's filters. They last until the next call.
using SampleReader = std::function<const Dataset&(const Recipe&)>;

/// The first of the `recipes`, unless spatial cross-validation is cheap and shows that another is clearly better. The
/// choice is the same on any device. `samples` have no more filters than any recipe.
Recipe best_of(const std::vector<Recipe>& recipes, const Dataset& samples, const SampleReader& read, const Task& task);

/// The recipe for samples that cannot be read again.
Recipe choose(const Recipe& asked, const Dataset& samples, const Task& task);

}  // namespace geo::automatic
