#pragma once

#include "geo/image/filter.hpp"
#include "geo/jobs/steps/images.hpp"

namespace geo::jobs {

/// Merges each smaller patch of a class map into its largest neighbour.
struct Sieve {
  int min_pixels = 1;
  int connectivity = 4;
};

struct FilterOptions {
  JobOptions job;
  ImageSpec image;
  RasterOutput output;
  Filter filter;
  std::optional<Sieve> sieve;  ///< in place of `filter`
  std::string legend;          ///< for a class map
};

/// Filters a raster. The majority filter and the sieve take and give a class map.
RasterResult filter(Engine& engine, const FilterOptions& options);

}  // namespace geo::jobs
