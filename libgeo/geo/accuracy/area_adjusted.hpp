#pragma once

#include <string>

#include "geo/accuracy/error_matrix.hpp"
#include "geo/pipeline/census.hpp"

namespace geo {

struct Estimate {
  Measure value;
  Measure ci95;  ///< half the width of the 95% interval
};

/// Stratified estimates, with the map's classes as strata (Olofsson et al. 2014, Remote Sensing of Environment 148).
struct AreaAdjusted {
  struct Class {
    Estimate hectares;
    Estimate users;
    Estimate producers;
  };

  Estimate overall;
  std::vector<Class> classes;  ///< in the matrix's order
};

/// The matrix lists every class of the census. The reason for each undefined estimate goes to `notes`.
AreaAdjusted adjust_for_area(const ErrorMatrix& matrix, const Census& census, std::vector<std::string>& notes);

}  // namespace geo
