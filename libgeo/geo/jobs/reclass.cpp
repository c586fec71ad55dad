#include "geo/jobs/reclass.hpp"

#include "geo/maps/reclassed_labels.hpp"

namespace geo::jobs {
namespace {

ReclassResult write_reclassed(Job& job, const ReclassOptions& options) {
  MapWriter writer(job, options.output);
  ReclassTable table = job.reclass_table(options.table);
  MapSpec spec = options.map;
  if (adopt_legend(table, job.legend(spec.legend))) spec.legend.clear();
  auto map = spec.open(job);
  const Legend present = classes_in(census_of(job, *map, spec.legend), *map);
  const Reclassing reclassing = resolve(table, {map->info().name, present, map->legend(), true}, job.warnings());
  writer.inherit(spec.path, &reclassing);
  const io::RasterLayout layout = map_layout(map->info().grid, reclassing.to);
  return {writer.write("reclassing", *reclassed(std::move(map), reclassing), layout), reclassing.to};
}

}  // namespace

ReclassResult reclass(Engine& engine, const ReclassOptions& options) {
  return run_job(engine, "reclass", options.job, {{options.map.path}, {}, {options.map.legend, options.table}},
                 [&](Job& job) { return write_reclassed(job, options); });
}

}  // namespace geo::jobs
