#pragma once

// For methods whose outputs are sums, and so could be anything: they learn standardised quantities, and a model's
// array "ranges" holds their estimates within the least and the greatest value that was measured.

#include "geo/core/labels.hpp"
#include "geo/learn/model.hpp"

namespace geo {

struct StandardQuantities {
  Matrix values;  ///< quantities × samples, each with a mean of 0 and a deviation of 1
  std::vector<double> means;
  std::vector<double> deviations;

  explicit StandardQuantities(const Quantities& measured);
};

void keep_ranges(Model& model, const Quantities& measured);

/// Whether a model from a file has them, if it needs them.
bool has_sound_ranges(const Model& model);

}  // namespace geo
