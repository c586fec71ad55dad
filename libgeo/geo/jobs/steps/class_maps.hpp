#pragma once

// What the jobs that start from a class map share.

#include "geo/core/labels.hpp"
#include "geo/jobs/job.hpp"
#include "geo/pipeline/census.hpp"

namespace geo::jobs {

struct MapSpec {
  std::string path;
  std::string legend;            ///< a file, or the name of a built-in legend; may be empty
  std::optional<double> nodata;  ///< besides the file's own

  std::unique_ptr<Labels> open(const Job& job) const;
};

/// With its areas. A map that is nodata throughout is an `InputError`. `legend` is the one that it was opened with.
Census census_of(Job& job, const Labels& map, const std::string& legend);

}  // namespace geo::jobs
