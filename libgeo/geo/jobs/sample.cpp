#include "geo/jobs/sample.hpp"

#include "geo/accuracy/stratified_sample.hpp"
#include "geo/core/text.hpp"
#include "geo/io/output/point_writer.hpp"
#include "geo/jobs/steps/inputs.hpp"

namespace geo::jobs {
namespace {

void write_sample(const std::string& path, const std::vector<LabelPoint>& points, const Labels& map) {
  using enum io::PointLayer::Type;
  const auto record = [&](std::size_t index) -> io::PointLayer::Record {
    const LabelPoint& point = points[index];
    return {{point.col + 0.5, point.row + 0.5},
            {static_cast<double>(point.id), map.legend().get(point.id).label(), {}}};
  };
  io::write_points(path, {{{"map_class", integer}, {"map_name", text}, {"reference", text}}, points.size(), record},
                   map.info().grid);
}

SampleResult draw_points(Job& job, const SampleMapOptions& options) {
  io::check_vector_format(options.output);
  const std::string staged = job.stage(options.output);
  const auto map = io::open_map(options.map, job.legend(options.legend), job.warnings(), options.nodata);
  const Census census = take_census(*map, job.budget().without_refusal());
  map->report(job.warnings());
  if (census.pixels() == 0) throw InputError("{} is nodata throughout", map->info().name);
  const Allocation allocation = options.per_class ? allocate_equally(census, *options.per_class)
                                                  : allocate_proportionally(census, options.count.value());
  const std::vector<LabelPoint> points = draw_sample(*map, allocation, job.seed(), job.budget());
  write_sample(staged, points, *map);

  Legend classes;
  for (const auto& [id, drawn] : allocation) classes.set(map->legend().get(id));
  check_legend(job, options.legend, classes);
  SampleResult result{.points = points.size()};
  for (const auto& [id, drawn] : allocation) {
    const auto& stratum =
        result.strata.emplace_back(SampleResult::Stratum{map->legend().get(id), census.of(id).pixels, drawn});
    if (drawn < options.per_class)
      job.warnings().add("class {} has only {}, and all are drawn", stratum.land_class.label(),
                         counted(stratum.pixels, "pixel"));
  }
  if (points.size() < options.count)
    job.warnings().add("the map has only {}, and all are drawn", counted(points.size(), "pixel"));
  return result;
}

}  // namespace

SampleResult sample_map(Engine& engine, const SampleMapOptions& options) {
  if (options.per_class.has_value() == options.count.has_value())
    throw UsageError("give either --per-class or --count");
  return run_job(engine, "sample", options.job, {{options.map}, {}, {options.legend}},
                 [&](Job& job) { return draw_points(job, options); });
}

}  // namespace geo::jobs
