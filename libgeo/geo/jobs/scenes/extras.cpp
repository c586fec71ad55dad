#include "geo/jobs/scenes/extras.hpp"

#include "geo/io/raster/common_grid.hpp"
#include "geo/io/raster/terrain.hpp"

namespace geo::jobs {
namespace {

/// As it is: a product that is given so keeps its clouds.
std::unique_ptr<io::Scene> open_raster(Job& job, const std::string& path, const RasterInfo* scene) {
  io::BandStack stack({path});
  job.depend_on(stack.paths());
  const std::vector<int> positions = stack.choose({});
  stack.open(positions);
  if (const RasterInfo& own = stack.finest(positions); scene && io::footprint_on(scene->grid, own).empty()) {
    throw InputError("--extra {} ({}) does not overlap {} ({})", path, io::describe_extent(own.grid), scene->name,
                     io::describe_extent(scene->grid));
  }
  const io::SceneOptions reading{.keep_clouds = true, .grid = scene ? std::optional(scene->grid) : std::nullopt};
  return std::make_unique<io::Scene>(std::move(stack), positions, reading, job.warnings());
}

}  // namespace

std::vector<ExtendedSource::Extra> open_extras(Job& job, const SceneRecipe& recipe, const RasterInfo& scene) {
  std::vector<ExtendedSource::Extra> extras;
  std::vector<std::string> taken = names_of(scene.bands);
  for (const std::string& path : recipe.extras) {
    auto& [source, names] = extras.emplace_back(ExtendedSource::Extra{open_raster(job, path, &scene)});
    const std::string stem = io::scene_name(path);
    for (const Band& band : source->info().bands) {
      std::string name = band.name;
      if (name.empty()) name = source->info().bands.size() == 1 ? stem : fmt::format("{} {}", stem, names.size() + 1);
      if (std::ranges::count(taken, name) > 0) name = fmt::format("{} of {}", name, stem);
      names.push_back(taken.emplace_back(name));
    }
  }
  if (recipe.dem.empty()) return extras;
  auto terrain = std::make_unique<io::Terrain>(open_raster(job, recipe.dem, nullptr), scene, job.warnings());
  const std::vector<std::string> names = names_of(terrain->info().bands);
  extras.push_back({std::move(terrain), names});
  return extras;
}

}  // namespace geo::jobs
