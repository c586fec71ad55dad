#include "geo/jobs/steps/class_maps.hpp"

#include "geo/jobs/steps/inputs.hpp"

namespace geo::jobs {

std::unique_ptr<Labels> MapSpec::open(const Job& job) const {
  return io::open_map(path, job.legend(legend), job.warnings(), nodata);
}

Census census_of(Job& job, const Labels& map, const std::string& legend) {
  Census census = take_census(map, job.budget().without_refusal(), io::pixel_areas(map.info().grid));
  map.report(job.warnings());
  if (census.pixels() == 0) throw InputError("{} is nodata throughout", map.info().name);
  check_legend(job, legend, classes_in(census, map));
  return census;
}

}  // namespace geo::jobs
