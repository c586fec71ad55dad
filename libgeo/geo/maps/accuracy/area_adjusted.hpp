#pragma once

#include <string>

#include "geo/maps/accuracy/error_matrix.hpp"
#include "geo/maps/census.hpp"

namespace geo {

struct Estimate {
  Measure value;
  Measure ci95;  ///< half the width of the published 95% interval
  /// Only of areas and shares: a 95% interval that also holds for a rare class, which all points may have missed.
  Measure low;
  Measure high;
};

/// What a stratified random sample found.
struct StratifiedSample {
  std::vector<Stratum> strata;
  /// Of each stratum. A point beyond the map or on its nodata is in none, but still stands for its part of the stratum.
  std::vector<PairCounts> pairs;
  bool strata_are_map_classes = false;  ///< and then in the order of the classes
  bool is_random = true;                ///< or else there are no intervals
};

/// The sample that `pairs` are, if they were drawn from the classes of this very map.
StratifiedSample sample_of_map(const Legend& classes, const PairCounts& pairs, const Census& census);

/// Estimates for the whole map from a stratified sample (Stehman 2014, International Journal of Remote Sensing 35).
/// With the map's classes as strata they are those of Olofsson et al. (2014, Remote Sensing of Environment 148).
struct AreaAdjusted {
  struct Class {
    Estimate share;  ///< of the area
    Estimate hectares;
    Estimate users;
    Estimate producers;
  };
  struct Weighted {
    ErrorMatrix shares;  ///< of the area
    Accuracy accuracy;   ///< without the variance of kappa
  };

  Estimate overall;
  std::vector<Class> classes;        ///< in the order of the legend
  std::optional<Weighted> weighted;  ///< none if a stratum has no point
};

/// `classes` has every id of the sample. The reason for each undefined estimate goes to `notes`.
AreaAdjusted adjust_for_area(const Legend& classes, const StratifiedSample& sample, std::vector<std::string>& notes);

/// The hectares of each of `classes` in a part of the map, which is a domain of the sample: every point counts, and
/// those outside count as none of the class. `inside` has the others' pairs for each stratum. No interval reaches
/// beyond the `most_hectares` that the part has.
std::vector<Estimate> estimate_domain(const Legend& classes, const StratifiedSample& sample,
                                      const std::vector<PairCounts>& inside, double most_hectares);

}  // namespace geo
