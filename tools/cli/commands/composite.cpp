#include "geo/jobs/composite.hpp"
#include "command.hpp"
#include "geo/commands/summary/scene.hpp"
#include "options/inputs.hpp"

namespace landsift::commands::composite {
namespace {

const Option scenes{
    .name = "scene",
    .kind = Kind::raster,
    .value_name = "SCENE",
    .help = "Products, rasters, stacks of dates, NetCDF or Zarr cubes, STAC, or folders of any of those",
    .arity = Arity::many,
    .positional = true};
const Option output =
    opt::output(Kind::raster_output, "The composite, with a band for each period, statistic and band");
const Option period{.name = "period",
                    .kind = Kind::text,
                    .value_name = "PERIOD",
                    .help = "all, month, quarter, year, or a number of days such as 16d",
                    .fallback = "all"};

Summary run_composite(geo::Engine& engine, const Arguments& args) {
  jobs::CompositeOptions options{job_options(args), scene_spec(args, scenes), {args.text(output), raster_format(args)}};
  options.scenes.recipe.period = args.text(period);
  const auto [scene, raster] = jobs::composite(engine, options);
  Summary summary = summarise_raster(args.text(output), raster, describe_image(raster));
  const std::string ending = std::exchange(summary.text, "");
  summarise_scene(summary, scene);
  summary.text += ending;
  return summary;
}

}  // namespace

Command command() {
  return {"composite", "Combine many dates, or tiles, into one raster without clouds",
          "landsift composite S2?_MSIL2A_2024*.zip --period month -o cube.tif",
          Options{&scenes, &output, &opt::list, &period} + opt::compositing + opt::features_and_grid +
              opt::band_reading + Options{&opt::encoding, &opt::format, &opt::creation},
          run_composite};
}

}  // namespace landsift::commands::composite
