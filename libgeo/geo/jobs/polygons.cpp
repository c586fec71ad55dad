#include "geo/jobs/polygons.hpp"

#include "geo/io/legends/qgis_style.hpp"
#include "geo/io/output/layer_style.hpp"
#include "geo/io/output/vector_writer.hpp"
#include "geo/maps/patches.hpp"

namespace geo::jobs {
namespace {

/// By the map's mean pixel.
Sieve sieve_for(double hectares, const Census& census, const std::string& name) {
  if (!census.knows_areas()) throw InputError("{} has no CRS, which --min-area needs; use filter sieve first", name);
  constexpr double slack = 1 - 1e-9;  // so that a patch of just that area stays
  const double pixels = hectares / census.total().hectares * static_cast<double>(census.pixels());
  return {static_cast<int>(std::clamp(std::ceil(pixels * slack), 1.0, 2e9))};
}

PolygonResult write_polygons(Job& job, const PolygonOptions& options) {
  io::check_vector_format(options.output);
  if (io::is_workbook(options.output))
    throw UsageError("a workbook holds no polygons; write a .gpkg, or get a table from landsift areas");
  const std::string staged = job.stage(options.output);
  const auto map = options.map.open(job);
  const Grid& grid = map->info().grid;
  const Census census = census_of(job, *map, options.map.legend);
  const Legend classes = classes_in(census, *map);
  std::optional<SievedMap> sieved;
  if (options.min_hectares)
    sieved.emplace(job, *map, classes, sieve_for(*options.min_hectares, census, map->info().name), staged);

  using enum io::Column::Type;
  io::VectorWriter writer(staged, {{"class", integer}, {"name", text}, {"area_ha", real}}, io::Geometries::polygon,
                          grid);
  PolygonResult result{.classes = classes, .knows_areas = census.knows_areas()};
  const auto write = [&](Patch& patch) {
    ++result.polygons;
    result.covers[patch.id] += patch.cover;
    io::Record record{.values = {static_cast<double>(patch.id), classes.get(patch.id).label(),
                                 result.knows_areas ? io::Record::Value(patch.cover.hectares) : io::Record::Value()}};
    record.shapes.push_back({io::Shape::Kind::polygon, std::move(patch.rings)});
    writer.add(std::move(record));
  };
  trace_patches(sieved ? sieved->ids() : *map, census.areas(), job.budget(), write,
                job.engine().begin_task("tracing").progress);
  writer.finish();
  io::add_style(staged, options.output, io::to_polygon_qml(classes, "class"), job.warnings());
  result.seconds = job.seconds();
  return result;
}

}  // namespace

PolygonResult polygons(Engine& engine, const PolygonOptions& options) {
  return run_job(engine, "polygons", options.job, {{options.map.path}, {}, {options.map.legend}},
                 [&](Job& job) { return write_polygons(job, options); });
}

}  // namespace geo::jobs
