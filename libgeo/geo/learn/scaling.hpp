#pragma once

#include <vector>

#include "geo/core/matrix.hpp"
#include "geo/math/feature.hpp"

namespace geo {

enum class ScaleKind : std::uint8_t { standard, none };

/// From band values to the features between which distances are taken.
struct Scaling {
  std::vector<math::FeatureRule> rules;

  int features() const { return static_cast<int>(rules.size()); }

  /// `values` has a column for each band.
  Matrix apply(const Matrix& values) const;
};

/// Standard scaling leaves out the bands that are constant, unless all are.
Scaling fit_scaling(const Matrix& values, ScaleKind kind);

}  // namespace geo
