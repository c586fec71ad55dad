#include "geo/jobs/steps/mapping.hpp"

#include "geo/learn/classify_kernel.hpp"
#include "geo/learn/range_check.hpp"
#include "geo/learn/scene_watch.hpp"
#include "geo/learn/statistics.hpp"
#include "geo/report/model_text.hpp"

namespace geo::jobs {
namespace {

Classification classification_of(const Model& model, const MapRequest& request) {
  const MapRules& rules = request.rules;
  Classification classification{.model = &model,
                                .scene_bands = request.scene.info().bands,
                                .confidence = !request.files.confidence.empty(),
                                .distance = !request.files.distance.empty(),
                                .probabilities = !request.files.probabilities.empty(),
                                .reject_distance = rules.reject_distance,
                                .min_confidence = rules.min_confidence,
                                .majority = rules.majority};
  if (rules.reject_level)
    classification.reject_distance = chi_square_distance(*rules.reject_level, model.scaling.features());
  return classification;
}

/// What mapping holds beside its tiles. Jobs that share a budget share the predictor too.
std::size_t held_bytes(const Job& job, const Classification& classification, const Window& region,
                       const MapOutputs& outputs) {
  const Model& model = *classification.model;
  return method_of(model.recipe).memory(model.recipe, model.size()).predictor / job.budget().shares +
         outputs.held_bytes(classification, region);
}

/// A window may well lie in a corner without data, or without clouds.
void account_for_gaps(const MapRequest& request, const MapOutputs& outputs, Warnings& warnings) {
  const std::uint64_t mapped = outputs.census().pixels();
  const double cloud_share = outputs.clouds().share().value_or(0);
  const std::string clouds =
      cloud_share > 0 ? fmt::format("; {:.1f}% of the scene is hidden as cloud", 100 * cloud_share) : "";
  const bool is_whole = request.region == request.scene.info().grid.window();
  if (mapped == 0 && !is_whole) warnings.add_about_run("every pixel is nodata or masked, so the map is empty");
  if (!is_whole) return;
  if (mapped == 0) return warnings.add("every pixel is nodata or masked, so the map is empty{}", clouds);
  const io::Mask* mask = request.scene.mask;
  if (mask) mask->report(warnings);
  const std::size_t all = request.region.pixels();
  if (2 * mapped >= all || request.scene.is_cropped || (mask && mask->is_outline())) return;
  warnings.add("most of the map is nodata{}: it has {} of {} ({:.1f}%){}", mask || cloud_share > 0 ? " or masked" : "",
               with_commas(static_cast<double>(mapped)), counted(all, "pixel"),
               100.0 * static_cast<double>(mapped) / static_cast<double>(all), clouds);
}

}  // namespace

void check_method(const Recipe& recipe, const MapRules& rules, const MapFiles& files) {
  const Method& method = method_of(recipe);
  const auto refuse = [&](bool given, const char* option, const char* instead) {
    if (given) throw UsageError("{} has no meaning for {}{}", option, method.about.name, instead);
  };
  if (!method.about.probabilities) {
    const char* instead = ", which gives a --distance";
    refuse(!files.confidence.empty(), "--confidence", instead);
    refuse(!files.probabilities.empty(), "--probabilities", instead);
    refuse(rules.min_confidence.has_value(), "--min-confidence", instead);
  }
  if (!method.about.distance) {
    const char* instead = "; it has --confidence and --min-confidence";
    refuse(!files.distance.empty(), "--distance", instead);
    refuse(rules.reject_distance.has_value(), "--reject-distance", instead);
  }
  refuse(rules.reject_level && !method.about.chi_square, "--reject-level", "");
  if (method.about.chi_square && recipe.number("balance") > 0) {
    const char* instead =
        " with --balance, which may choose a class whose distance is not kept; leave --balance out, since equal priors "
        "favour rare classes too";
    refuse(!files.distance.empty(), "--distance", instead);
    refuse(rules.reject_distance.has_value(), "--reject-distance", instead);
    refuse(rules.reject_level.has_value(), "--reject-level", instead);
  }
  if (rules.reject_level && rules.reject_distance) throw UsageError("--reject-level is in place of --reject-distance");
}

Model open_model(const std::string& path, const Legend& legend, const std::string& balance) {
  Model model = load_classifier(path);
  model.legend = restyle(model.legend, legend);
  if (!balance.empty()) model.recipe.options["balance"] = balance;
  model.recipe = method_of(model.recipe).complete(model.recipe);
  return model;
}

Settings settings_with(const Job& job, const Model& model) {
  Settings settings = job.settings();
  for (auto& setting : model_settings(model)) {
    if (std::ranges::count(settings, setting.first, &Settings::value_type::first) == 0)
      settings.push_back(std::move(setting));
  }
  return settings;
}

Model outline_model(const Recipe& recipe, const RasterInfo& scene, const Legend& classes, std::size_t samples) {
  Model model{.recipe = method_of(recipe).complete(recipe), .legend = classes, .class_sizes = {samples}};
  for (const Band& band : scene.bands) model.bands.push_back({.scale = band.scale, .offset = band.offset});
  const int features = static_cast<int>(model.inputs().size());
  for (int band = 0; band < features; ++band) model.scaling.rules.push_back({.band = band});
  return model;
}

void forecast_mapping(MemoryForecast& memory, const Job& job, const Model& model, const MapRequest& request,
                      const MapOutputs& outputs, std::size_t also_held) {
  const Classification classification = classification_of(model, request);
  const auto kernel = cpu::make_outline_kernel(classification);
  const TileWork work{request.scene.info(), request.region, *kernel, pixel_bytes(classification.output_bands())};
  memory.add_stage(least_tile_bytes(work, job.budget().tile),
                   held_bytes(job, classification, request.region, outputs) + also_held);
}

bool check_range_before(const Job& job, const OpenScene& scene, const Window& region, const Model& model) {
  constexpr std::size_t small_scene = 1 << 20;
  if (job.allowed().range) return false;
  const bool is_whole = region == scene.info().grid.window();
  if (!is_whole || region.pixels() > small_scene) check_range_early(*scene.raster, model, is_whole);
  return is_whole;
}

Mapper::Mapper(Job& job, const Model& model, const MapRequest& first, std::size_t pixels)
    : classification_(classification_of(model, first)) {
  const SearchChoice search = place_search(job.engine(), model.recipe, first.rules.search, model.size(), pixels);
  classification_.search = search.kind;
  backend_ = search.backend;
  kernel_ = backend_->make_kernel(classification_);
  job.end_stage();
}

bool Mapper::serves(const std::vector<Band>& bands) const {
  const auto units = [](const Band& band) { return std::tuple(band.type, band.scale, band.offset); };
  return std::ranges::equal(classification_.scene_bands, bands, {}, units, units);
}

MapSummary Mapper::map(Job& job, const MapRequest& request, MapOutputs& outputs, bool watch_range,
                       std::size_t also_held) const {
  const Model& model = *classification_.model;
  const RasterInfo& info = request.scene.info();
  const bool may_refuse = watch_range && check_range_before(job, request.scene, request.region, model);
  request.scene.prepare_pass(request.region, kernel_->input_window(request.region) != request.region, job.budget());
  Settings settings = settings_with(job, model);
  settings.emplace_back("model-checksum", fmt::format("{:08x}", checksum_of(model)));
  if (const std::string dates = request.scene.dates(); !dates.empty()) settings.emplace_back("scene-date", dates);
  // By this, `join` tells the windows of two scenes that differ only in their folders.
  if (std::ranges::count(settings, "window", &Settings::value_type::first) > 0)
    settings.emplace_back("paths-hash", job.hash_of_paths());
  outputs.open(classification_, info.grid, request.region, settings);
  const SceneWatch watched(*request.scene.raster, request.region, outputs.scene_thumbnail());
  const StageSeconds stages = job.run(
      "classifying", watched, {info, request.region, *kernel_, pixel_bytes(classification_.output_bands())},
      [&](const Tile& tile) { outputs.write(tile); },
      held_bytes(job, classification_, request.region, outputs) + also_held);
  job.end_stage();
  account_for_gaps(request, outputs, job.warnings());
  if (watch_range) watched.compare(model, may_refuse, job.warnings());

  outputs.finish(job.warnings_to_write());

  MapSummary summary{
      request.scene.summary(outputs.clouds()), device(), {}, classification_.map_legend(), outputs.census(), stages};
  if (method_of(model.recipe).about.searches) summary.search = classification_.search;
  return summary;
}

}  // namespace geo::jobs
