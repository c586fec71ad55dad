#include "geo/arrays/mapper.hpp"

#include "geo/arrays/neighbour_kernel.hpp"
#include "geo/core/limits.hpp"
#include "geo/engine/placement.hpp"
#include "geo/learn/methods.hpp"
#include "geo/learn/scene_watch.hpp"
#include "geo/pipeline/run.hpp"

namespace geo::arrays {
namespace {

void check_request(const Model& model, const Request& request) {
  const Array& pixels = request.pixels;
  if (pixels.is_table && model.recipe.spatial != Spatial())
    throw UsageError("this model looks at each pixel's surroundings, with --context or --denoise; use predict_image");
  if (!pixels.is_table && std::max(pixels.size.width, pixels.size.height) > limits::raster_side)
    throw InputError("{} has more than the limit of {} pixels a side", pixels.name, with_commas(limits::raster_side));
  if (request.output == Request::Output::probabilities && !method_of(model.recipe).about.probabilities)
    throw UsageError("{} gives no probabilities", model.recipe.method);
  if (request.majority != 0) check_window("--majority", request.majority);
}

}  // namespace

std::shared_ptr<const Kernel> Mapper::kernel_for(Engine& engine, const Request& request, Classification job) {
  const std::scoped_lock lock(mutex_);
  const std::size_t pixels = std::max(request.all_pixels, request.pixels.window().pixels());
  const SearchChoice search = place_search(engine, model_.recipe, request.search, model_.size(), pixels);
  KernelKey key{search.backend, search.kind, request.output, request.planes.size(), request.majority};
  for (const Band& band : job.scene_bands) key.bands.emplace_back(band.type, band.scale, band.offset);
  if (kernel_ && key == key_) return kernel_;

  kernel_.reset();  // or its index would be held beside the new one
  job.search = search.kind;
  kernel_ = request.output == Request::Output::neighbours
                ? make_neighbour_kernel(job, *search.backend, static_cast<int>(request.planes.size() / 2))
                : search.backend->make_kernel(job);
  key_ = key;
  return kernel_;
}

void Mapper::map(Engine& engine, const Request& request) {
  check_request(model_, request);
  const Window whole = request.pixels.window();
  const ArraySource source(request.pixels, bands_with_units(model_, request.pixels, request.units));
  if (whole.empty()) return;
  const Classification job{.model = &model_,
                           .scene_bands = source.info().bands,
                           .probabilities = request.output == Request::Output::probabilities,
                           .majority = request.majority};
  const auto kernel = kernel_for(engine, request, job);

  const std::size_t first_band = job.probabilities ? job.first_listed_band() : 0;
  const double nodata = request.pixels.is_table ? 0 : *job.output_bands()[first_band].nodata;
  const SceneWatch watched(source, whole);
  run_tiles(request.checks_range ? static_cast<const RasterSource&>(watched) : source, *kernel,
            plan_tiles({source.info(), whole, *kernel}, engine.budget()),
            [&](const Tile& tile) { write_tile(tile, first_band, request.planes, nodata); });
  if (!request.checks_range) return;
  watched.report(engine.warnings());
  watched.compare(model_, !request.allows_range, engine.warnings());
}

}  // namespace geo::arrays
