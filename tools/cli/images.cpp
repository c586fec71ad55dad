#include "images.hpp"

#include "geo/core/text.hpp"

namespace landsift {

std::unique_ptr<geo::io::Image> open_image(Context& context) {
  geo::io::BandStack stack = open_stack(context, opt::image);
  const std::vector<int> bands = stack.choose(context.args().texts(opt::bands));
  auto image = std::make_unique<geo::io::Image>(std::move(stack), bands, context.args().number<double>(opt::nodata),
                                                context.warnings());
  context.outputs().protect(image->files());
  if (image->has_legend()) {
    context.warnings().add(
        "{} has a palette or class names, but its values are taken as measurements; for a class map use filter "
        "majority or filter sieve",
        image->info().name);
  }
  return image;
}

ImageOutput::ImageOutput(Context& context, const std::string& path)
    : context_(context),
      path_(path),
      format_(context.raster_format(false)),
      staged_(context.stage(path, geo::io::Outputs::Kind::raster)) {}

Summary ImageOutput::make(const geo::RasterSource& image, const geo::Kernel& kernel, const geo::Backend* backend,
                          geo::io::RasterLayout layout) {
  layout.metadata = to_metadata(context_.settings());
  geo::io::RasterWriter writer(staged_, layout, format_);
  const geo::StageSeconds stages =
      context_.run("computing", image, kernel, layout.region, geo::pixel_bytes(layout.bands),
                   [&](const geo::Tile& tile) { writer.write(tile); });
  writer.finish();
  Summary summary{{{"output", path_},
                   {"device", backend->name()},
                   {"width", layout.region.width},
                   {"height", layout.region.height}}};
  conclude(summary, stages, "compute", context_.seconds(),
           fmt::format("{} × {} pixels, {} of {}", layout.region.width, layout.region.height,
                       geo::counted(layout.bands.size(), "band"), geo::name_of(layout.bands[0].type)));
  return summary;
}

}  // namespace landsift
