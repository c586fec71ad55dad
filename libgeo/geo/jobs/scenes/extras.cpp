#include "geo/jobs/scenes/extras.hpp"

#include <map>

#include "geo/io/products/delivery.hpp"
#include "geo/io/raster/common_grid.hpp"
#include "geo/io/raster/terrain.hpp"
#include "geo/learn/checks/model_bands.hpp"

namespace geo::jobs {
namespace {

/// What a DEM's heights are to be multiplied by.
double metres_per_height(const std::string& unit, const RasterInfo& dem, Warnings& warnings) {
  constexpr double foot = 0.3048;
  constexpr double survey_foot = 1200.0 / 3937;
  static const std::map<std::string, double> units{{"m", 1},
                                                   {"metre", 1},
                                                   {"meter", 1},
                                                   {"masl", 1},
                                                   {"ft", foot},
                                                   {"foot", foot},
                                                   {"feet", foot},
                                                   {"ftus", survey_foot},
                                                   {"dm", 0.1},
                                                   {"decimetre", 0.1},
                                                   {"decimeter", 0.1},
                                                   {"cm", 0.01},
                                                   {"centimetre", 0.01},
                                                   {"centimeter", 0.01},
                                                   {"mm", 0.001},
                                                   {"millimetre", 0.001},
                                                   {"millimeter", 0.001},
                                                   {"km", 1000}};
  const std::vector<std::string> words = split(casefold(unit), " _-()");
  for (const std::string& word : words) {
    auto found = units.find(word);
    if (found == units.end() && word.ends_with('s')) found = units.find(word.substr(0, word.size() - 1));
    if (found == units.end()) continue;
    if (found->second != 1)
      warnings.add_reading("the heights of {} are in {}, and are taken to metres", dem.name, unit);
    return found->second == foot && std::ranges::count(words, "us") > 0 ? survey_foot : found->second;
  }
  if (words.empty() || words[0] == "unknown") {
    if (io::full_turn(dem.grid.crs) == 0 && io::metres_per_unit(dem.grid.crs) != 1) {
      throw InputError(
          "the DEM {} is on a grid that is not in metres, and does not say what its heights are in; set that "
          "with gdal_edit -units ft, or -units m",
          dem.name);
    }
    return 1;
  }
  throw InputError("the DEM {} is in '{}', which is no known unit of height; set one with gdal_edit -units m", dem.name,
                   unit);
}

std::unique_ptr<io::Scene> open_dem(Job& job, const std::string& path) {
  io::BandStack stack({path});
  job.depend_on(stack.paths());
  const std::vector<int> positions = stack.choose({});
  stack.open(positions);
  const Band& band = stack.bands()[positions[0]];
  const double metres = metres_per_height(stack.unit_of(positions[0]), stack.finest(positions), job.warnings());
  stack.set_units(positions[0], {band.scale * metres, band.offset * metres}, band.units_from);
  return std::make_unique<io::Scene>(std::move(stack), positions, io::SceneOptions{.keep_clouds = true},
                                     job.warnings());
}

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
std::unique_ptr<io::Scene> open_extra(Job& job, const std::string& path, const RasterInfo& scene,
                                      std::span<const ModelBand> trained) {
  io::BandStack stack({path});
  job.depend_on(stack.paths());
  stack.take_alpha_as_data();
  const std::vector<int> positions = stack.choose({});
  stack.open(positions);
  if (const RasterInfo& own = stack.finest(positions); io::footprint_on(scene.grid, own).empty()) {
    throw InputError("--extra {} ({}) does not overlap {} ({})", path, io::describe_extent(own.grid), scene.name,
                     io::describe_extent(scene.grid));
  }
  settle_units_of_extra({stack, positions, job.warnings()}, trained);
  const io::SceneOptions reading{.keep_clouds = true, .has_zero_fill = false, .grid = scene.grid};
  return std::make_unique<io::Scene>(std::move(stack), positions, reading, job.warnings());
}

}  // namespace

std::vector<ExtendedSource::Extra> open_extras(Job& job, const SceneRecipe& recipe, const RasterInfo& scene,
                                               const Model* model) {
  std::vector<ExtendedSource::Extra> extras;
  std::vector<std::string> taken = names_of(scene.bands);
  for (const std::string& path : recipe.extras) {
    const bool has_further_bands = model && model->bands.size() > taken.size();
    const auto trained =
        has_further_bands ? std::span(model->bands).subspan(taken.size()) : std::span<const ModelBand>();
    auto& [source, names] = extras.emplace_back(ExtendedSource::Extra{open_extra(job, path, scene, trained)});
    const std::string stem = io::scene_name(path);
    for (const Band& band : source->info().bands) {
      std::string name = band.name;
      if (name.empty()) name = source->info().bands.size() == 1 ? stem : fmt::format("{} {}", stem, names.size() + 1);
      if (std::ranges::count(taken, name) > 0) name = fmt::format("{} of {}", name, stem);
      names.push_back(taken.emplace_back(name));
    }
  }
  if (recipe.dem.empty()) return extras;
  auto terrain = std::make_unique<io::Terrain>(open_dem(job, recipe.dem), scene, job.warnings());
  const std::vector<std::string> names = names_of(terrain->info().bands);
  extras.push_back({std::move(terrain), names});
  return extras;
}

}  // namespace geo::jobs
