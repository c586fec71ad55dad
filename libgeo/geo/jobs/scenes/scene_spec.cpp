#include "geo/jobs/scenes/scene_spec.hpp"

#include "geo/catalogue/band_names.hpp"
#include "geo/features/composite/calendar.hpp"
#include "geo/features/composite/statistic.hpp"
#include "geo/features/index/index.hpp"
#include "geo/io/library.hpp"
#include "geo/io/products/dated_masks.hpp"
#include "geo/io/text_file.hpp"
#include "geo/jobs/scenes/kept_options.hpp"

namespace geo::jobs {
namespace {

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
  return common_mask().empty() ? reading.mask : mask_of_model.value_or(MaskSpec{.buffer = reading.mask.buffer});
}

std::string SceneSpec::mask_band_of(const BandCatalogue& files) const {
  const MaskSpec& mask = mask_of_model ? *mask_of_model : reading.mask;
  if (!mask.path.empty()) return "";
  if (!mask.band.empty()) {
    // Radar has no such band, and beside an optical sensor needs none.
    const bool is_radar =
        is_polarisation(files.bands()[0].common_name) && !files.find(mask.band) && !recipe.period.empty();
    return is_radar ? "" : mask.band;
  }
  const std::optional<int> quality = files.deliveries()[0].quality.position;
  return quality && mask.has_codes() ? std::to_string(*quality + 1) : "";
}

SceneSpec complete(Job& job, SceneSpec spec, const Kept* kept, const std::string& model_name) {
  if (spec.files.empty() == spec.list.empty())
    throw UsageError("give {}",
                     spec.files.empty() ? "a scene" : fmt::format("either scenes or a {} of them", option("list")));
  if (!spec.list.empty()) job.add_inputs(spec.files = io::read_paths(spec.list, job.encoding()));
  spec.reading.refuses_doubts = !spec.is_only_looked_at;
  spec.allows_range = job.allowed().range;
  SceneRecipe& recipe = spec.recipe;
  respell(recipe);
  if (kept) take_options_from(*kept, model_name, spec, job.warnings());
  for (std::string* path : {&recipe.grid, &recipe.crop, &spec.reading.mask.path}) {
    if (*path == not_kept) path->clear();
  }
  if (recipe.period.empty()) {
    for (const auto& [name, value] : {std::pair("from", recipe.from),
                                      {"to", recipe.to},
                                      {"fill", recipe.fill},
                                      {"dates", spec.dates},
                                      {"statistic", join(recipe.statistics)}}) {
      if (!value.empty()) throw UsageError("{} needs {}", option(name), option("period"));
    }
  } else {
    if (recipe.statistics.empty()) recipe.statistics = {parse_statistics({})[0].name};
    if (recipe.fill.empty()) recipe.fill = "linear";
  }
  job.depend_on(recipe.files());
  return spec;
}

}  // namespace geo::jobs
