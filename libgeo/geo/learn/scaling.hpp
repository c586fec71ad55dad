#pragma once

#include <span>

#include "geo/core/matrix.hpp"
#include "geo/math/feature.hpp"

namespace geo {

enum class ScaleKind : std::uint8_t { standard, none, lda };

/// From band values to the features that a method sees.
struct Scaling {
  std::vector<math::FeatureRule> rules;
  /// [feature][rule]: if there are any, each feature is a weighted sum of what the rules give, in float32 and in order.
  std::vector<float> axes;

  int features() const { return static_cast<int>(axes.empty() ? rules.size() : axes.size() / rules.size()); }

  /// `values` has a column for each band.
  Matrix apply(const Matrix& values) const;
};

/// Standard scaling leaves out the bands that are constant, unless all are. `lda` goes on to project on the linear
/// discriminants of `classes`, each row's index among those that occur.
Scaling fit_scaling(const Matrix& values, std::span<const std::uint16_t> classes, ScaleKind kind);

}  // namespace geo
