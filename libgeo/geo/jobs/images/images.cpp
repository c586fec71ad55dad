#include "geo/jobs/images/images.hpp"

#include "geo/io/output/class_map.hpp"
#include "geo/jobs/label_options.hpp"

namespace geo::jobs {

std::unique_ptr<io::Image> open_image(Job& job, const ImageSpec& spec) {
  io::BandStack stack = open_stack(job, {spec.path});
  job.repeat_warnings(spec.path, split(stack.metadata(io::warnings_key), "\n"));
  stack.take_alpha_as_data();
  const std::vector<int> bands = stack.choose(spec.bands);
  auto image = std::make_unique<io::Image>(std::move(stack), bands, spec.nodata, job.warnings());
  if (image->has_legend()) {
    job.warnings().add(
        "{} has a palette or class names, but its values are taken as measurements; for a class map use filter "
        "majority or filter sieve",
        image->info().name);
  }
  return image;
}

ImageWriter::ImageWriter(Job& job, const RasterOutput& output) : job_(job), format_(output.format) {
  format_.check(false, output.path);
  staged_ = job.stage(output.path, Job::OutputKind::raster);
}

RasterResult ImageWriter::write(const RasterSource& image, const Kernel& kernel, const Backend& backend,
                                io::RasterLayout layout, const std::function<void()>& once_read) {
  if (!layout.metadata.contains("LANDSIFT_COMMAND")) layout.metadata.merge(to_metadata(job_.settings()));
  const std::size_t bytes = pixel_bytes(layout.bands);
  io::RasterWriter writer(staged_, layout, format_);
  const StageSeconds stages = job_.run(
      "computing", image, kernel, layout.region, bytes, [&](const Tile& tile) { writer.write(tile); },
      format_.scratch_bytes(bytes));
  job_.end_stage();
  if (once_read) once_read();
  writer.finish(job_.warnings_to_write());
  return {backend.name(), {layout.region.width, layout.region.height}, layout.bands, {}, stages};
}

}  // namespace geo::jobs
