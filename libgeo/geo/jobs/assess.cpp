#include "geo/jobs/assess.hpp"

#include "geo/io/output/class_map.hpp"
#include "geo/jobs/maps/assessing.hpp"
#include "geo/jobs/reports/reports.hpp"

namespace geo::jobs {
namespace {

std::shared_ptr<const Assessment> compare(Job& job, const AssessMapOptions& options) {
  const Reports reports(job, options.reports);
  options.beside.check(reports.want_pictures());
  // Beside a reclass table, the legend may be of classes that the map no longer has.
  const std::string legend = options.reference.reclass.empty() ? options.reference.legend : "";
  const auto map = MapSpec{options.map, legend, options.nodata}.open(job);
  std::optional<Census> census;  // taken only if the reference needs it
  const auto map_has_class = [&](ClassId id) {
    if (!census) census = take_census(*map, job.budget().without_refusal());
    return census->of(id).pixels > 0;
  };
  const auto reference = open_reference(job, options.reference, map->info(), map_has_class, job.warnings());
  Comparison comparison{options.area_adjusted, reports.want_pictures()};
  if (job.budget().is_limit) {
    MemoryForecast memory(job.budget());
    comparison.forecast(memory, job, map->info(), bounds_of(*map, job.budget()), *reference);
    memory.check();
  }
  auto assessment = std::make_shared<const Assessment>(comparison.run(job, *map, options.map, *reference));
  check_legend(job, legend, assessment->matrix.classes());

  ReportContext about{{"Accuracy of " + options.map, job.settings()}};
  if (reports.want_pictures()) {
    about.figure = {map->info().grid, io::read_scene_date(options.map), assessment->map_legend,
                    assessment->census.value()};
    about.figure.panels = {{"Map", assessment->map_picture}, disagreement_panel(*assessment)};
    add_scene(job, options.beside, options.map, page_picture_side, about.figure);
  }
  reports.write(assessment, std::move(about));
  return assessment;
}

}  // namespace

std::shared_ptr<const Assessment> assess_map(Engine& engine, const AssessMapOptions& options) {
  JobInputs inputs{options.beside.files, {options.map}};
  options.reference.add_to(inputs);
  return run_job(engine, "assess", options.job, inputs, [&](Job& job) { return compare(job, options); });
}

}  // namespace geo::jobs
