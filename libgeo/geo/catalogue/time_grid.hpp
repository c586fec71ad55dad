#pragma once

#include "geo/core/raster.hpp"

namespace geo {

/// The bands that follow something through time, by period and by course.
struct TimeGrid {
  static constexpr int no_band = -1;
  /// A course of fewer is taken as undated.
  static constexpr int fewest_periods = 3;

  int periods = 0;
  int courses = 0;
  std::vector<int> bands;  ///< periods × courses, in the order of time

  explicit TimeGrid(const std::vector<Band>& all);
};

}  // namespace geo
