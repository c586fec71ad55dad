#include "geo/jobs/zoom.hpp"
#include "command.hpp"
#include "geo/commands/summary/summary.hpp"
#include "options/inputs.hpp"

namespace landsift::commands::zoom {
namespace {

const Option output = opt::output(Kind::raster_output, "The enlarged raster");
const Option factor{.name = "factor",
                    .kind = Kind::number,
                    .value_name = "F",
                    .help = "How many times wider and higher",
                    .fallback = "2",
                    .minimum = 1,
                    .maximum = 16};
const Option align{.name = "align",
                   .kind = Kind::choice,
                   .help = "Keep the extent; or keep each pixel's value and position, and fill in between them",
                   .fallback = "area",
                   .choices = {"area", "nodes"}};

Summary run_zoom(geo::Engine& engine, const Arguments& args) {
  const jobs::RasterResult result = jobs::zoom(engine, {job_options(args),
                                                        image_spec(args),
                                                        {args.text(output), raster_format(args)},
                                                        args.number<double>(factor).value(),
                                                        args.text(align) == "nodes"});
  return summarise_raster(args.text(output), result, describe_image(result));
}

}  // namespace

Command command() {
  return {"zoom",
          "Enlarge a raster by bicubic interpolation",
          "landsift zoom scene.tif --factor 2 -o large.tif",
          {&opt::image, &output, &factor, &align, &opt::bands, &opt::nodata, &opt::format, &opt::creation},
          run_zoom};
}

}  // namespace landsift::commands::zoom
