#pragma once

#include "geo/image/filter.hpp"
#include "geo/jobs/maps/class_maps.hpp"

namespace geo::jobs {

/// Merges each smaller patch of a class map into its largest neighbour.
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
