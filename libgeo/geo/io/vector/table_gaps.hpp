#pragma once

#include <span>

#include "geo/catalogue/time_grid.hpp"

namespace geo::io {

/// Interpolates what a table's row lacks in the columns that follow something through time, as a series does in a
/// pixel. NaN is a missing value. A course that has no value at all stays missing.
class GapFiller {
 public:
  explicit GapFiller(const std::vector<std::string>& columns);

  /// Returns how many values it filled in.
  std::size_t fill(std::span<float> row);

 private:
  std::vector<std::vector<int>> courses_;  // the columns of each, in the order of time
  std::vector<float> values_;              // of one course
  std::vector<float> scratch_;
};

}  // namespace geo::io
