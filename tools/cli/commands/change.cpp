#include "geo/jobs/change.hpp"
#include "command.hpp"
#include "geo/commands/summary/summary.hpp"
#include "options/inputs.hpp"
#include "options/reports.hpp"

namespace landsift::commands::change {
namespace {

const Option before{.name = "before",
                    .kind = Kind::raster,
                    .value_name = "BEFORE",
                    .help = "The earlier map, whose grid the result has",
                    .positional = true,
                    .required = true};
const Option after{.name = "after",
                   .kind = Kind::raster,
                   .value_name = "AFTER",
                   .help = "The later map, in any CRS; its classes are matched by name, or else by id",
                   .positional = true,
                   .required = true};
const Option output = opt::output(Kind::raster_output, "The map with a class for each pair of before and after");

Summary run_change(geo::Engine& engine, const Arguments& args) {
  const auto [map, change] = jobs::change(engine, {job_options(args),
                                                   map_spec(args, before),
                                                   map_spec(args, after),
                                                   {args.text(output), raster_format(args)},
                                                   args.texts(opt::report)});
  Summary summary = summarise_raster(args.text(output), map, geo::counted(change->legend.size(), "class", "classes"));
  summary.json.update(geo::report_json(change, summary.lists));
  summary.text = geo::report_text(*change) + '\n' + summary.text;
  return summary;
}

}  // namespace

Command command() {
  return {"change", "Map and measure what has changed between two maps",
          "landsift change 2018.tif 2024.tif -o change.tif --report change.html",
          Options{&before, &after, &output, &opt::report, &opt::title} + opt::map_reading +
              Options{&opt::format, &opt::creation},
          run_change};
}

}  // namespace landsift::commands::change
