#include "geo/jobs/sample.hpp"

#include "geo/accuracy/stratified_sample.hpp"
#include "geo/accuracy/uncertain_sample.hpp"
#include "geo/core/text.hpp"
#include "geo/io/output/point_writer.hpp"
#include "geo/io/raster/grid_map.hpp"
#include "geo/io/vector/sample_design.hpp"
#include "geo/jobs/steps/images.hpp"
#include "geo/jobs/steps/inputs.hpp"

namespace geo::jobs {
namespace {

/// `confidences` are empty unless the points were chosen by them.
void write_sample(const std::string& path, const std::vector<LabelPoint>& points, const std::vector<float>& confidences,
                  const Labels& map) {
  using enum io::PointLayer::Type;
  std::vector<io::PointLayer::Field> fields{{"map_class", integer}, {"map_name", text}, {"reference", text}};
  if (!confidences.empty()) fields.insert(fields.end(), {{"confidence", real}, {io::design_field::sampling, text}});
  const auto record = [&](std::size_t index) {
    const LabelPoint& point = points[index];
    io::PointLayer::Record own{{point.col + 0.5, point.row + 0.5},
                               {static_cast<double>(point.id), map.legend().get(point.id).label(), {}}};
    if (!confidences.empty())
      own.values.insert(own.values.end(), {static_cast<double>(confidences[index]), io::uncertain_sampling});
    return own;
  };
  io::write_points(path, {fields, points.size(), record}, map.info().grid);
}

std::vector<UncertainPoint> least_confident(Job& job, const SampleMapOptions& options, const Labels& map,
                                            const Census& census) {
  const auto confidence = open_image(job, {options.uncertain});
  const RasterInfo& info = confidence->info();
  if (info.bands.size() > 1 || confidence->has_legend()) {
    throw InputError("{} has {}; --uncertain takes what classify --confidence writes", info.name,
                     info.bands.size() > 1 ? counted(info.bands.size(), "band") : "classes");
  }
  const auto shift = io::GridMap(map.info(), info, job.warnings()).shift();
  if (!shift || shift->cols != 0 || shift->rows != 0 || info.grid.window() != map.info().grid.window())
    throw InputError("{} is not on the grid of {}; give the confidence of that very map", info.name, map.info().name);
  auto points = draw_uncertain(map, *confidence, *options.count, census.pixels(), job.seed(), job.budget());
  if (points.empty()) throw InputError("{} is nodata wherever {} has a class", info.name, map.info().name);
  return points;
}

SampleResult draw_points(Job& job, const SampleMapOptions& options) {
  io::check_vector_format(options.output);
  const std::string staged = job.stage(options.output);
  const auto map = io::open_map(options.map, job.legend(options.legend), job.warnings(), options.nodata);
  const Census census = take_census(*map, job.budget().without_refusal());
  map->report(job.warnings());
  if (census.pixels() == 0) throw InputError("{} is nodata throughout", map->info().name);
  Allocation allocation;
  std::vector<LabelPoint> points;
  std::vector<float> confidences;
  if (options.uncertain.empty()) {
    allocation = options.per_class ? allocate_equally(census, *options.per_class)
                                   : allocate_proportionally(census, *options.count);
    points = draw_sample(*map, allocation, job.seed(), job.budget());
  } else {
    allocation = allocate_equally(census, 0);
    for (const auto& [point, confidence] : least_confident(job, options, *map, census)) {
      points.push_back(point);
      confidences.push_back(confidence);
      ++allocation[point.id];
    }
  }
  write_sample(staged, points, confidences, *map);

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
  if (points.size() < options.count) {
    job.warnings().add("the map has only {}{}, and all are drawn", counted(points.size(), "pixel"),
                       points.size() < census.pixels() ? " that have a confidence and lie apart" : "");
  }
  return result;
}

}  // namespace

SampleResult sample_map(Engine& engine, const SampleMapOptions& options) {
  if (!options.uncertain.empty() && (options.per_class || !options.count))
    throw UsageError("--uncertain goes with --count");
  if (options.per_class.has_value() == options.count.has_value())
    throw UsageError("give either --per-class or --count");
  return run_job(engine, "sample", options.job, {{options.map, options.uncertain}, {}, {options.legend}},
                 [&](Job& job) { return draw_points(job, options); });
}

}  // namespace geo::jobs
