#pragma once

#include "geo/jobs/job.hpp"

namespace geo::jobs {

struct SampleMapOptions {
  JobOptions job;
  std::string map;
  std::string legend;
  std::string output;  ///< the points
  /// One of these: so many from each class, or so many in all, in proportion to the classes' sizes.
  std::optional<std::size_t> per_class;
  std::optional<std::size_t> count;
  std::optional<double> nodata;  ///< of the map, besides its own
  std::string uncertain;         ///< the map's confidence, to take the `count` least confident pixels instead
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
