#include "geo/arrays/map.hpp"

#include "geo/learn/methods.hpp"

namespace geo::arrays {
namespace {

void check_request(const Model& model, const Request& request) {
  const Array& pixels = request.pixels;
  if (pixels.is_table && halo_of(model.recipe) > 0)
    throw UsageError("this model looks at each pixel's surroundings, with {}, {} or unet; use predict_image",
                     option("context"), option("denoise"));
  if (request.output == Request::Output::probabilities && !method_of(model.recipe).about.probabilities)
    throw UsageError("{} gives no probabilities", model.recipe.method);
  if (request.majority != 0) check_window("majority", request.majority);
}

}  // namespace

void map(Mapper& mapper, Engine& engine, const Request& request) {
  const Model& model = mapper.model();
  check_request(model, request);
  const ArraySource source(request.pixels, bands_with_units(model, request.pixels, request.units));
  if (request.pixels.window().empty()) return;

  const MapWork work{
      .features = source,
      .region = request.pixels.window(),
      .rules = {.probabilities = request.output == Request::Output::probabilities, .majority = request.majority},
      .neighbours = request.output == Request::Output::neighbours ? static_cast<int>(request.planes.size() / 2) : 0,
      .search = request.search,
      .all_pixels = request.all_pixels,
      .check = request.check};
  const Classification layers{.model = &model, .rules = work.rules};
  const std::size_t first_band = work.rules.probabilities ? layers.first_listed_band() : 0;
  const double nodata = request.pixels.is_table ? 0 : *layers.output_bands()[first_band].nodata;
  mapper.apply(engine, work, [&](const Tile& tile) { write_tile(tile, first_band, request.planes, nodata); });
}

}  // namespace geo::arrays
