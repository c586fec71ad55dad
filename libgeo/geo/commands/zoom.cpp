#include "geo/image/zoom.hpp"
#include "geo/commands/parts.hpp"

namespace geo::commands {
namespace {

struct ZoomCommand final : Command {
  ImageSpec image;
  RasterOutput output;
  double factor = 0;
  std::string align;

  ZoomCommand()
      : Command({"zoom", "Images", "Zoom a raster", "Enlarge a raster by bicubic interpolation",
                 "landsift zoom scene.tif --factor 2 -o large.tif"}) {
    add_image(options, image);
    add_output(output.path, Kind::raster_output, "The enlarged raster");
    options.begin_group("Enlarging");
    options.add("factor", factor, "How many times wider and higher").value("F").range(1, 16).by_default("2");
    options.add("align", align, "Keep the extent; or keep each pixel's value and position, and fill in between them")
        .among({"area", "nodes"})
        .by_default("area");
    add_bands(options, image.bands);
    add_nodata(options, image.nodata);
    add_format(options, output.format);
  }

  void check() override {
    if (align == "nodes" && factor != std::floor(factor))
      throw UsageError("{} needs a whole {}, not {}", option("align", "nodes"), option("factor"), factor);
  }

  Summary run(Job& job) const override {
    ImageWriter writer(job, output);
    const auto source = open_image(job, image);
    const RasterInfo& info = source->info();
    const Zoom enlargement(info.grid.size(), factor, align == "nodes", info.bands);
    const Grid grid = enlargement.output_grid(info.grid);
    if (std::max(grid.width, grid.height) > limits::raster_side) {
      throw UsageError("the result would be {} × {} pixels; the limit is {} a side", grid.width, grid.height,
                       with_commas(limits::raster_side));
    }
    // Compressing the result takes longer than making it, on either device.
    const Backend& backend = job.backend_for(0);
    const RasterResult result =
        writer.write(*source, *backend.make_kernel(enlargement), backend, source->layout_for(grid, info.bands));
    return summarise_raster(output.path, result, describe_image(result));
  }
};

}  // namespace

std::unique_ptr<Command> make_zoom() { return std::make_unique<ZoomCommand>(); }

}  // namespace geo::commands
