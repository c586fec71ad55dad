#include "geo/jobs/scenes/scene_spec.hpp"

#include <filesystem>

#include "geo/io/library.hpp"
#include "geo/io/products/acquisitions.hpp"
#include "geo/io/text_file.hpp"
#include "geo/scene/calendar.hpp"
#include "geo/scene/index.hpp"
#include "geo/scene/statistic.hpp"

namespace geo::jobs {
namespace {

namespace fs = std::filesystem;

/// Sets aside what a model has kept.
constexpr const char* nothing = "none";

void respell(SceneRecipe& recipe) {
  if (!recipe.period.empty()) {
    const int days = parse_period(recipe.period).days;
    recipe.period = days > 0 ? fmt::format("{}d", days) : casefold(recipe.period);
  }
  if (!recipe.statistics.empty()) {
    for (const Statistic& statistic : parse_statistics(std::exchange(recipe.statistics, {})))
      recipe.statistics.push_back(statistic.name);
  }
  for (const Index& index : parse_indices(std::exchange(recipe.indices, {}))) recipe.indices.push_back(index.text());
}

/// What decides the model's bands cannot change.
void take_bands_from(const SceneRecipe& kept, const std::string& model, SceneRecipe& own) {
  const auto take = [&](const char* option, auto& given, const auto& trained) {
    const auto typed = [](const auto& value) { return join({value}, ","); };
    if (!given.empty() && given != trained) {
      throw UsageError(
          "{} was trained {}, and keeps that; leave out {} {}", model,
          trained.empty() ? fmt::format("without {}", option) : fmt::format("with {} {}", option, typed(trained)),
          option, typed(given));
    }
    given = trained;
  };
  take("--index", own.indices, kept.indices);
  if (kept.dem.empty()) take("--dem", own.dem, kept.dem);
  if (kept.extras.empty()) take("--extra", own.extras, kept.extras);
  if (kept.period.empty()) return;
  take("--period", own.period, kept.period);
  take("--statistic", own.statistics, kept.statistics);
  take("--fill", own.fill, kept.fill);
}

/// Files may be others, for another place. A model never leads to a server.
void take_files_from(const Preparation& kept, const std::string& model, SceneSpec& spec, Warnings& warnings) {
  const auto found = [&](const char* option, const std::string& path) {
    std::error_code missing;
    const bool is_there = !io::is_remote(path) &&
                          fs::exists(path.substr(0, path.rfind('/', path.find('*'))), missing) &&
                          (io::MaskFiles::is_pattern(path) || fs::exists(path, missing));
    if (path.empty() || is_there) return path;
    const bool is_band = option == std::string("--dem") || option == std::string("--extra");
    throw UsageError("{0} was trained with {1} {2}, which is not on this machine; give {1} anew{3}", model, option,
                     path, is_band ? "" : fmt::format(", or {} {}", option, nothing));
  };
  SceneRecipe& own = spec.recipe;
  if (own.dem.empty()) own.dem = found("--dem", kept.recipe.dem);
  for (const std::string& extra : own.extras.empty() ? kept.recipe.extras : std::vector<std::string>())
    own.extras.push_back(found("--extra", extra));

  const auto take_extent = [&](const char* option, std::string& given, const std::string& trained) {
    if (!given.empty() || trained.empty()) return;
    given = found(option, trained);
    warnings.add("the map keeps to {0} {1}, as {2} was trained; {0} {3} maps all of the scene", option, given, model,
                 nothing);
  };
  take_extent("--crop", own.crop, kept.recipe.crop);
  if ((own.crs + own.resolution).empty()) take_extent("--grid", own.grid, kept.recipe.grid);
  if ((own.grid.empty() || own.grid == nothing) && (own.crs + own.resolution).empty())
    std::tie(own.crs, own.resolution) = std::tie(kept.recipe.crs, kept.recipe.resolution);

  MaskSpec& mask = spec.reading.mask;
  if (mask.buffer == 0) mask.buffer = kept.mask.buffer;
  const bool is_another_kind = !mask.path.empty() && (kept.mask.path.empty() || !io::MaskFiles::is_pattern(mask.path));
  if (is_another_kind && mask.path != nothing && !(kept.mask.path + kept.mask.band).empty())
    warnings.add("--mask {} takes the place of the acquisitions' own masks, with which {} was trained", mask.path,
                 model);
  if (is_another_kind || (mask.path.empty() && !mask.band.empty())) return;
  if (mask.path.empty()) mask.path = found("--mask", kept.mask.path);
  if (mask.band.empty()) mask.band = kept.mask.band;
  if (mask.values.empty() && mask.bits.empty())
    std::tie(mask.values, mask.bits) = std::tie(kept.mask.values, kept.mask.bits);
}

}  // namespace

SceneSpec SceneSpec::of(std::vector<std::string> others) const {
  SceneSpec spec = *this;
  spec.files = std::move(others);
  spec.list.clear();
  return spec;
}

std::string SceneSpec::common_mask() const {
  return io::MaskFiles::is_pattern(reading.mask.path) ? "" : reading.mask.path;
}

MaskSpec SceneSpec::own_mask() const {
  return common_mask().empty() ? reading.mask : MaskSpec{.buffer = reading.mask.buffer};
}

JobInputs SceneSpec::inputs() const {
  // What lies behind the files is looked up when they are opened, which not all of a series are.
  JobInputs all{.overlays = {common_mask(), recipe.dem}, .others = files};
  all.others.push_back(list);
  return all;
}

SceneSpec complete(Job& job, SceneSpec spec, const Preparation* kept, const std::string& model_name) {
  if (spec.files.empty() == spec.list.empty())
    throw UsageError("give {}", spec.files.empty() ? "a scene" : "either scenes or a --list of them");
  if (!spec.list.empty()) job.add_inputs(spec.files = io::read_paths(spec.list, job.encoding()));
  SceneRecipe& recipe = spec.recipe;
  respell(recipe);
  if (kept) {
    take_bands_from(kept->recipe, model_name, recipe);
    take_files_from(*kept, model_name, spec, job.warnings());
    for (std::string* path : {&recipe.grid, &recipe.crop, &spec.reading.mask.path}) {
      if (*path == nothing) path->clear();
    }
  }
  if (recipe.period.empty()) {
    for (const auto& [option, value] : {std::pair("--from", recipe.from),
                                        {"--to", recipe.to},
                                        {"--fill", recipe.fill},
                                        {"--statistic", join(recipe.statistics)}}) {
      if (!value.empty()) throw UsageError("{} needs --period", option);
    }
  } else {
    if (recipe.statistics.empty()) recipe.statistics = {parse_statistics({})[0].name};
    if (recipe.fill.empty()) recipe.fill = "linear";
  }
  job.depend_on(recipe.files());
  return spec;
}

Preparation to_keep(const SceneSpec& spec) {
  const auto place = [](std::string& path) {
    if (!path.empty())
      path = io::is_remote(path) || path[0] == '~' ? without_secrets(path)
                                                   : fs::absolute(path).lexically_normal().string();
  };
  Preparation kept{spec.recipe, spec.own_mask()};
  for (std::string* path : {&kept.recipe.dem, &kept.recipe.grid, &kept.recipe.crop, &kept.mask.path}) place(*path);
  std::ranges::for_each(kept.recipe.extras, place);
  return kept;
}

}  // namespace geo::jobs
