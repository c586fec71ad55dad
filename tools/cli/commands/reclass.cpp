#include "geo/jobs/reclass.hpp"
#include "command.hpp"
#include "geo/commands/summary/summary.hpp"
#include "geo/report/area_table.hpp"
#include "options/inputs.hpp"

namespace landsift::commands::reclass {
namespace {

const Option table{.name = "table",
                   .kind = Kind::file,
                   .value_name = "FILE",
                   .help =
                       "A CSV file with the columns from, to and perhaps color, by id or name; other classes stay, and "
                       "an empty 'to' is nodata",
                   .required = true};
const Option output = opt::output(Kind::raster_output, "The map with its new classes");

Summary run_reclass(geo::Engine& engine, const Arguments& args) {
  const auto [map, classes] = jobs::reclass(
      engine, {job_options(args), map_spec(args), args.text(table), {args.text(output), raster_format(args)}});
  const geo::Census& census = map.census.value();
  Summary summary = summarise_raster(args.text(output), map, geo::counted(census.pixels(), "pixel"));
  summary.json["pixels"] = census.pixels();
  summary.json["classes"] = geo::covers_json(census.classes(), classes, census.knows_areas());
  summary.text = geo::covers_text(census.classes(), classes, census.knows_areas()) + '\n' + summary.text;
  return summary;
}

}  // namespace

Command command() {
  return {"reclass", "Merge, rename or drop the classes of a map",
          "landsift reclass map.tif --table groups.csv -o merged.tif",
          Options{&opt::map, &table, &output} + opt::map_reading + Options{&opt::format, &opt::creation}, run_reclass};
}

}  // namespace landsift::commands::reclass
