#include "geo/jobs/assess.hpp"

#include "geo/jobs/steps/assessing.hpp"

namespace geo::jobs {

std::shared_ptr<const Assessment> assess_map(Engine& engine, const AssessMapOptions& options) {
  JobInputs inputs{{options.map}};
  options.reference.add_to(inputs);
  return run_job(engine, "assess", options.job, inputs, [&](Job& job) {
    const Reports reports(job, options.reports);
    const auto map = io::open_map(options.map, job.legend(options.reference.legend), job.warnings(), options.nodata);
    const auto reference = open_reference(job, options.reference, map->info(), options.area_adjusted, job.warnings());
    Comparison comparison{options.area_adjusted, reports.want_pictures()};
    if (job.budget().is_limit) {
      MemoryForecast memory(job.budget());
      comparison.forecast(memory, job, map->info(), bounds_of(*map, job.budget()), *reference);
      memory.check();
    }
    auto assessment = std::make_shared<const Assessment>(comparison.run(job, *map, options.map, *reference));
    check_legend(job, options.reference.legend, assessment->matrix.classes());
    reports.write(assessment, {.title = "Accuracy of " + without_secrets(options.map), .settings = job.settings()});
    return assessment;
  });
}

}  // namespace geo::jobs
