#include "geo/io/crs.hpp"
#include "geo/io/products/delivery.hpp"
#include "geo/io/raster/common_grid.hpp"
#include "geo/io/raster/scene.hpp"
#include "geo/jobs/scenes/added_steps.hpp"
#include "geo/learn/checks/model_bands.hpp"

namespace geo::jobs {
namespace {

/// A model that has learnt an extra raster without units gets it as it is stored. `trained` are its bands from that one
/// on.
void settle_units_of_extra(const ChosenBands& extra, std::span<const ModelBand> trained) {
  ValueUse use;
  const std::size_t count = extra.positions.size();
  if (count <= trained.size() && std::ranges::none_of(trained.first(count), &ModelBand::has_units))
    std::ranges::transform(trained.first(count), std::back_inserter(use.model), to_trained_band);
  check_values({&extra, 1}, use);
}

/// As it is: a product that is given so keeps its clouds, and 0 is a value like any other.
std::unique_ptr<io::Scene> open_extra_raster(Job& job, const std::string& path, const RasterInfo& scene,
                                             std::span<const ModelBand> trained) {
  io::BandStack stack({path});
  job.depend_on(stack.paths());
  stack.take_alpha_as_data();
  const std::vector<int> positions = stack.choose({});
  stack.open(positions);
  if (const RasterInfo& finest = stack.finest(positions); io::footprint_on(scene.grid, finest).empty()) {
    throw InputError("{} ({}) does not overlap {} ({})", option("extra", path), io::describe_extent(finest.grid),
                     scene.name, io::describe_extent(scene.grid));
  }
  settle_units_of_extra({stack, positions, job.warnings()}, trained);
  const io::SceneOptions reading{.keep_clouds = true, .has_zero_fill = false, .grid = scene.grid};
  return std::make_unique<io::Scene>(std::move(stack), positions, reading, job.warnings());
}

ExtendedSource::Extra open_extra(const AddedStep::Request& request) {
  ExtendedSource::Extra extra{open_extra_raster(request.job, request.path, request.scene, request.trained)};
  const std::vector<Band>& bands = extra.source->info().bands;
  const std::string stem = io::scene_name(request.path);
  for (const Band& band : bands) {
    std::string name = band.name;
    if (name.empty()) name = bands.size() == 1 ? stem : fmt::format("{} {}", stem, extra.names.size() + 1);
    const bool is_taken = std::ranges::count(request.taken, name) + std::ranges::count(extra.names, name) > 0;
    extra.names.push_back(is_taken ? fmt::format("{} of {}", name, stem) : name);
  }
  return extra;
}

}  // namespace

const AddedStep added::extra{"extra", "Add this raster's bands, on the scene's grid; may be given again", true, false,
                             open_extra};

}  // namespace geo::jobs
