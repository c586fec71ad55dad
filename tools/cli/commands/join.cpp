#include "geo/jobs/join.hpp"
#include "command.hpp"
#include "geo/commands/summary/summary.hpp"
#include "options/inputs.hpp"

namespace landsift::commands::join {
namespace {

const Option parts{.name = "part",
                   .kind = Kind::raster,
                   .value_name = "MAP",
                   .help =
                       "Maps from --window that together fill a rectangle; or whole maps with one legend, of "
                       "which the first wins where they overlap",
                   .arity = Arity::many,
                   .positional = true,
                   .required = true};
const Option output = opt::output(Kind::raster_output, "The whole map; a .vrt only refers to the parts");

Summary run_join(geo::Engine& engine, const Arguments& args) {
  const jobs::JoinOptions options{job_options(args),
                                  args.texts(parts),
                                  {args.text(output), raster_format(args)},
                                  args.text(opt::legend),
                                  args.number<double>(opt::nodata)};
  if (options.makes_vrt()) args.refuse({&opt::format, &opt::creation}, "is not for a VRT");
  const jobs::RasterResult result = jobs::join_maps(engine, options);
  return summarise_raster(args.text(output), result,
                          fmt::format("{} × {} pixels", result.size.width, result.size.height));
}

}  // namespace

Command command() {
  return {"join", "Put the windows of a map, or whole maps, together",
          "landsift join parts/*.tif --format COG -o map.tif",
          Options{&parts, &output, &opt::format, &opt::creation} + opt::map_reading, run_join};
}

}  // namespace landsift::commands::join
