#pragma once

#include "geo/jobs/maps/class_maps.hpp"

namespace geo::jobs {

/// A number for each class, as users type them: one for all, one for each in order of id, or as CLASS=N by id or name,
/// beside which a plain number is for the others.
using ByClass = std::vector<std::string>;

struct SampleMapOptions {
  JobOptions job;
  MapSpec map;
  std::string output;  ///< the points
  /// One of these three: so many from each class; so many in all, in proportion to the classes' sizes; or enough for
  /// this standard error of the overall accuracy.
  ByClass per_class;
  std::optional<std::size_t> count;
  std::optional<double> target_error;
  ByClass expected_accuracy;  ///< the user's accuracies that `target_error` reckons with
  bool blind = false;         ///< nothing in the file tells a point's class on the map
  std::string uncertain;      ///< the map's confidence, to take the `count` least confident pixels instead
};

struct SampleResult {
  struct Stratum {
    LandClass land_class;
    std::uint64_t pixels = 0;
    std::size_t points = 0;
  };

  std::vector<Stratum> strata;
  std::size_t points = 0;
};

/// Draws a stratified random sample of a map, or its most doubtful pixels, as points to label.
SampleResult sample_map(Engine& engine, const SampleMapOptions& options);

}  // namespace geo::jobs
