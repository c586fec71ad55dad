#include "geo/jobs/assess.hpp"

#include "geo/jobs/steps/assessing.hpp"
#include "geo/jobs/steps/class_maps.hpp"

namespace geo::jobs {

std::shared_ptr<const Assessment> assess_map(Engine& engine, const AssessMapOptions& options) {
  JobInputs inputs{{options.map}};
  options.reference.add_to(inputs);
  return run_job(engine, "assess", options.job, inputs, [&](Job& job) {
    const Reports reports(job, options.reports);
    // Beside a reclass table, the legend may be of classes that the map no longer has.
    const std::string legend = options.reference.reclass.empty() ? options.reference.legend : "";
    const auto map = MapSpec{options.map, legend, options.nodata}.open(job);
    const auto reference = open_reference(job, options.reference, map->info(), options.area_adjusted, job.warnings());
    Comparison comparison{options.area_adjusted, reports.want_pictures()};
    if (job.budget().is_limit) {
      MemoryForecast memory(job.budget());
      comparison.forecast(memory, job, map->info(), bounds_of(*map, job.budget()), *reference);
      memory.check();
    }
    auto assessment = std::make_shared<const Assessment>(comparison.run(job, *map, options.map, *reference));
    check_legend(job, legend, assessment->matrix.classes());
    reports.write(assessment, {.title = "Accuracy of " + without_secrets(options.map), .settings = job.settings()});
    return assessment;
  });
}

}  // namespace geo::jobs
