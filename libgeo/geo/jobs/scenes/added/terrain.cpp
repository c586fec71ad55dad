#include "geo/io/raster/terrain.hpp"

#include <map>

#include "geo/io/crs.hpp"
#include "geo/io/raster/scene.hpp"
#include "geo/jobs/scenes/added_steps.hpp"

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

ExtendedSource::Extra open_terrain(const AddedStep::Request& request) {
  auto terrain =
      std::make_unique<io::Terrain>(open_dem(request.job, request.path), request.scene, request.job.warnings());
  const std::vector<std::string> names = names_of(terrain->info().bands);
  return {std::move(terrain), names};
}

}  // namespace

const AddedStep added::terrain{"dem", "Add the elevation of this raster in metres, and its slope in degrees", false,
                               true, open_terrain};

}  // namespace geo::jobs
