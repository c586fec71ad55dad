#include "geo/commands/parts.hpp"
#include "geo/io/legends/qgis_style.hpp"
#include "geo/io/output/layer_style.hpp"
#include "geo/io/output/vector_writer.hpp"
#include "geo/maps/patches.hpp"
#include "geo/maps/simplify.hpp"
#include "geo/report/area_table.hpp"

namespace geo::commands {
namespace {

struct PolygonsCommand final : Command {
  MapSpec map_spec;
  std::string output;
  std::optional<double> min_hectares;
  std::optional<double> tolerance;

  PolygonsCommand()
      : Command({"polygons", "Maps", "Polygons from a map",
                 "Turn a map into polygons, with their names, areas and colours",
                 "landsift polygons map.tif --min-area 0.5 -o map.gpkg"}) {
    add_map(options, map_spec.path);
    add_output(output, Kind::vector_output, "The polygons, as .gpkg, .shp, .geojson or another format of GDAL's");
    options.add("min-area", min_hectares, "A smaller patch first joins its largest neighbour")
        .value("HECTARES")
        .range(0);
    options
        .add("simplify", tolerance,
             "Straighten the pixels' stairs, moving no border by more than this; 1.5 suits buildings. Neighbours still "
             "meet")
        .value("PIXELS")
        .range(0, 1000);
    add_map_reading(options, map_spec);
  }

  Summary run(Job& job) const override;
};

/// By the map's mean pixel.
Sieve sieve_for(double hectares, const Census& census, const std::string& name) {
  if (!census.knows_areas())
    throw InputError("{} has no CRS, which {} needs; use filter sieve first", name, option("min-area"));
  constexpr double slack = 1 - 1e-9;  // so that a patch of just that area stays
  const double pixels = hectares / census.total().hectares * static_cast<double>(census.pixels());
  return {static_cast<int>(std::clamp(std::ceil(pixels * slack), 1.0, 2e9))};
}

/// They are all held at once, since each border depends on those near it.
std::vector<Patch> simplified_patches(Job& job, const Labels& map, const PixelAreas& areas, double tolerance) {
  std::vector<Patch> patches;
  std::size_t bytes = 0;
  const auto keep = [&](Patch& patch) {
    bytes += bytes_to_simplify(patch);
    if (bytes <= job.budget().bytes || !job.budget().is_limit) patches.push_back(std::move(patch));
  };
  trace_patches(map, areas, job.budget(), keep, job.engine().begin_task("tracing").progress);
  job.budget().require({bytes});
  simplify_patches(patches, {map.info().grid.width, map.info().grid.height}, tolerance);
  return patches;
}

Summary PolygonsCommand::run(Job& job) const {
  io::check_vector_format(output);
  if (io::is_workbook(output))
    throw UsageError("a workbook holds no polygons; write a .gpkg, or get a table from landsift areas");
  const std::string staged = job.stage(output);
  const auto map = map_spec.open(job);
  const Grid& grid = map->info().grid;
  const Census census = census_of(job, *map, map_spec.legend);
  const Legend classes = classes_in(census, *map);
  std::optional<SievedMap> sieved;
  if (min_hectares) sieved.emplace(job, *map, classes, sieve_for(*min_hectares, census, map->info().name), staged);

  using enum io::Column::Type;
  io::VectorWriter writer(staged, {{"class", integer}, {"name", text}, {"area_ha", real}}, io::Geometries::polygon,
                          grid);
  std::size_t count = 0;
  Covers covers;
  const auto write = [&](Patch& patch) {
    ++count;
    covers[patch.id] += patch.cover;
    io::Record record{.values = {static_cast<double>(patch.id), classes.get(patch.id).label(),
                                 census.knows_areas() ? io::Record::Value(patch.cover.hectares) : io::Record::Value()}};
    record.shapes.push_back({io::Shape::Kind::polygon, std::move(patch.rings)});
    writer.add(std::move(record));
  };
  const Labels& traced = sieved ? sieved->ids() : *map;
  if (tolerance > 0) {
    for (Patch& patch : simplified_patches(job, traced, census.areas(), *tolerance)) write(patch);
  } else {
    trace_patches(traced, census.areas(), job.budget(), write, job.engine().begin_task("tracing").progress);
  }
  writer.finish();
  io::add_style(staged, output, io::to_polygon_qml(classes, "class"), job.warnings());
  Summary summary{
      {{"output", output}, {"count", count}, {"classes", covers_json(covers, classes, census.knows_areas())}},
      covers_text(covers, classes, census.knows_areas()) + '\n'};
  summary.end_with(output, counted(count, "polygon"));
  return summary;
}

}  // namespace

std::unique_ptr<Command> make_polygons() { return std::make_unique<PolygonsCommand>(); }

}  // namespace geo::commands
