#pragma once

// Nearest-neighbour regression: a model of knn whose samples have values in place of classes.

#include "geo/learn/fit.hpp"
#include "geo/search/search.hpp"

namespace geo {

/// Each plot's estimates by the model that was trained on them, from the plots of other groups: quantities × plots.
Matrix estimate_held_out(const Model& model, std::span<const int> groups, const SearchChoice& search,
                         const Progress& progress);

struct RegressionScore {
  double rmse = 0;
  double bias = 0;           ///< the mean of the estimates less that of the observations
  double mean = 0;           ///< of the observations
  std::optional<double> r2;  ///< none if they are all the same
};

RegressionScore score_estimates(const Matrix& observations, const Matrix& estimates, int quantity);

}  // namespace geo
