#pragma once

#include "geo/core/progress.hpp"
#include "geo/learn/model.hpp"
#include "geo/math/estimate.hpp"
#include "geo/search/search.hpp"

// The vote of the k nearest samples. A model's arrays are "samples", scaled, and their "classes"; or, if it
// estimates quantities, their "values".
namespace geo {

/// `classes` are those of the samples, in the memory of the device that votes.
inline math::VoteRule vote_rule(const Recipe& recipe, const std::uint16_t* classes) {
  return {recipe.integer("k"), recipe.choice<math::Metric>("metric"), recipe.choice<math::Weights>("weights"), classes};
}

/// `values` are the model's, in the memory of the device that estimates.
inline math::EstimateRule estimate_rule(const Model& model, const float* values) {
  return {vote_rule(model.recipe, nullptr), static_cast<int>(model.quantities.size()), values};
}

inline SearchSpec search_spec(const Recipe& recipe, SearchKind kind) {
  return {kind, recipe.choice<math::Metric>("metric"), recipe.integer("k")};
}

/// Each sample's estimates by a model of knn, from its neighbours in other groups: quantities × samples.
Matrix estimate_from_other_groups(const Model& model, std::span<const int> groups, const SearchChoice& search,
                                  const Progress& progress);

}  // namespace geo
