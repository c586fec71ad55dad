#include "geo/jobs/zoom.hpp"

#include "geo/core/limits.hpp"
#include "geo/core/text.hpp"
#include "geo/engine/devices.hpp"
#include "geo/image/zoom.hpp"

namespace geo::jobs {

RasterResult zoom(Engine& engine, const ZoomOptions& options) {
  if (options.on_nodes && options.factor != std::floor(options.factor))
    throw UsageError("--align nodes needs a whole --factor, not {}", options.factor);
  return run_job(engine, "zoom", options.job, {{options.image.path}}, [&](Job& job) {
    ImageWriter writer(job, options.output);
    const auto image = open_image(job, options.image);
    const RasterInfo& info = image->info();
    const Zoom enlargement(info.grid.size(), options.factor, options.on_nodes, info.bands);
    const Grid grid = enlargement.output_grid(info.grid);
    if (std::max(grid.width, grid.height) > limits::raster_side) {
      throw UsageError("the result would be {} × {} pixels; the limit is {} a side", grid.width, grid.height,
                       with_commas(limits::raster_side));
    }
    // Compressing the result takes longer than making it, on either device.
    const Backend& backend = job.backend_for(0);
    return writer.write(*image, *backend.make_kernel(enlargement), backend, image->layout_for(grid, info.bands));
  });
}

}  // namespace geo::jobs
