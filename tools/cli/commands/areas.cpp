#include "geo/jobs/areas.hpp"
#include "command.hpp"
#include "geo/commands/summary/summary.hpp"
#include "options/inputs.hpp"
#include "options/reports.hpp"
#include "options/zones.hpp"

namespace landsift::commands::areas {
namespace {

constexpr std::size_t most_printed_zones = 20;

const Option output = opt::output(
    Kind::vector_output,
    "A .csv with a row for each class of each zone; or a .gpkg, .xlsx or the like, with a field for each class", false);

Summary run_areas(geo::Engine& engine, const Arguments& args) {
  const auto [areas, seconds] = jobs::areas(engine, {job_options(args), map_spec(args), zone_spec(args),
                                                     args.text(output), args.texts(opt::report), beside_spec(args)});
  Summary summary{.text = geo::report_text(*areas, most_printed_zones)};
  summary.json = geo::report_json(areas, summary.lists);
  summary.json["seconds"] = {{"total", seconds}};
  if (args.given(output)) {
    summary.json["output"] = args.text(output);
    summary.text += fmt::format("\nWrote {} in {:.2f} s\n", args.text(output), seconds);
  }
  return summary;
}

}  // namespace

Command command() {
  return {"areas", "Measure the classes of a map in hectares, as a whole or by zone",
          "landsift areas map.tif --zones districts.gpkg --zone-field name -o areas.csv",
          Options{&opt::map, &output} + opt::zone_reading + opt::map_reading + Options{&opt::report, &opt::title} +
              opt::scene_beside,
          run_areas};
}

}  // namespace landsift::commands::areas
