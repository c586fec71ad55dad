#pragma once

#include "geo/learn/model.hpp"
#include "geo/math/vote.hpp"

// The vote of the k nearest samples. A model's arrays are "samples", scaled, and their "classes".
namespace geo {

/// `classes` are those of the samples, in the memory of the device that votes.
inline math::VoteRule vote_rule(const Recipe& recipe, const std::uint16_t* classes) {
  return {recipe.integer("k"), recipe.choice<math::Metric>("metric"), recipe.choice<math::Weights>("weights"), classes};
}

inline SearchSpec search_spec(const Recipe& recipe, SearchKind kind) {
  return {kind, recipe.choice<math::Metric>("metric"), recipe.integer("k")};
}

}  // namespace geo
