#pragma once

#include <vector>

#include "geo/core/matrix.hpp"

namespace geo {

/// Where a search's whole-number codes lie among the values of the features. All features have the same step.
struct CodeRange {
  float scale = 0;             ///< steps in a unit of the features
  std::vector<float> origins;  ///< the value of code 0 in each feature
};

/// The usual values of the widest feature span `share` of the codes from 0 to `largest`. Each feature's lie in the
/// middle.
CodeRange code_range(const Matrix& samples, float largest, float share);

}  // namespace geo
