#include "geo/image/zoom.hpp"
#include "geo/core/text.hpp"
#include "images.hpp"

namespace landsift {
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

Summary zoom(Context& context) {
  const Arguments& args = context.args();
  const double times = args.number<double>(factor).value();
  const bool on_nodes = args.text(align) == "nodes";
  if (on_nodes && times != std::floor(times))
    throw geo::UsageError("--align nodes needs a whole --factor, not {}", times);
  ImageOutput result(context, args.text(output));
  const auto image = open_image(context);
  const geo::RasterInfo& info = image->info();
  const geo::Zoom job(info.grid.size(), times, on_nodes, info.bands);
  const geo::Grid grid = job.output_grid(info.grid);
  if (std::max(grid.width, grid.height) > geo::limits::raster_side) {
    throw geo::UsageError("the result would be {} × {} pixels; the limit is {} a side", grid.width, grid.height,
                          geo::with_commas(geo::limits::raster_side));
  }
  // Compressing the result takes longer than making it, on either device.
  const geo::Backend* backend = &context.devices().choose(0);
  return result.make(*image, *backend->make_kernel(job), backend, image->layout_for(grid, info.bands));
}

}  // namespace

Command zoom_command() {
  return {"zoom",
          "Enlarge a raster by bicubic interpolation",
          "landsift zoom scene.tif --factor 2 -o large.tif",
          {&opt::image, &output, &factor, &align, &opt::bands, &opt::nodata, &opt::format, &opt::creation},
          zoom};
}

}  // namespace landsift
