#include "geo/jobs/polygons.hpp"
#include "command.hpp"
#include "geo/commands/summary/summary.hpp"
#include "geo/report/area_table.hpp"
#include "options/inputs.hpp"

namespace landsift::commands::polygons {
namespace {

const Option output =
    opt::output(Kind::vector_output, "The polygons, as .gpkg, .shp, .geojson or another format of GDAL's");
const Option min_area{.name = "min-area",
                      .kind = Kind::number,
                      .value_name = "HECTARES",
                      .help = "A smaller patch first joins its largest neighbour",
                      .minimum = 0};

Summary run_polygons(geo::Engine& engine, const Arguments& args) {
  const std::string path = args.text(output);
  const jobs::PolygonResult result =
      jobs::polygons(engine, {job_options(args), map_spec(args), path, args.number<double>(min_area)});
  return {
      {{"output", path},
       {"count", result.polygons},
       {"classes", geo::covers_json(result.covers, result.classes, result.knows_areas)},
       {"seconds", {{"total", result.seconds}}}},
      fmt::format("{}\nWrote {}: {} in {:.2f} s\n", geo::covers_text(result.covers, result.classes, result.knows_areas),
                  path, geo::counted(result.polygons, "polygon"), result.seconds)};
}

}  // namespace

Command command() {
  return {"polygons", "Turn a map into polygons, with their names, areas and colours",
          "landsift polygons map.tif --min-area 0.5 -o map.gpkg",
          Options{&opt::map, &output, &min_area} + opt::map_reading, run_polygons};
}

}  // namespace landsift::commands::polygons
