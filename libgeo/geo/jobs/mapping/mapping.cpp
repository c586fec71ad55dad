#include "geo/jobs/mapping/mapping.hpp"

#include "geo/core/findings.hpp"
#include "geo/io/vector/features.hpp"
#include "geo/learn/checks/range_check.hpp"
#include "geo/learn/cpu/classify_kernel.hpp"
#include "geo/learn/methods.hpp"
#include "geo/report/model_text.hpp"

namespace geo::jobs {
namespace {

/// Jobs that share a budget share the predictor too. The models of so many held-out `folds` count whole.
std::size_t predictor_bytes(const Job& job, const Recipe& recipe, const ModelSize& size, std::size_t folds) {
  const MethodMemory memory = method_of(recipe).memory(recipe, size);
  return memory.predictor / job.budget().shares + folds * (memory.model + memory.predictor);
}

/// A window is judged by its whole scene, before it is mapped. So is a large scene, so that a refusal comes at once.
PixelCheck check_before_mapping(const Job& job, const MapRequest& request, const Model& model) {
  if (request.is_training_scene) return PixelCheck::fills;
  if (job.allowed().range) return PixelCheck::range_warns;
  const bool is_whole = request.region() == request.scene.info().grid.window();
  if (!is_whole || is_worth_early_check(request.region())) check_range_early(*request.scene.raster, model, is_whole);
  return is_whole ? PixelCheck::range_stops : PixelCheck::range_warns;
}

Settings settings_of_map(const Job& job, const MapRequest& request, const Model& model) {
  Settings settings = settings_with_checksum(job, model);
  if (const std::string dates = request.scene.dates(); !dates.empty()) settings.emplace_back("scene-date", dates);
  // By this, `join` tells the windows of two scenes that differ only in their folders.
  if (!request.options.window.empty()) settings.emplace_back("paths-hash", job.hash_of_paths());
  return settings;
}

/// `settings` are the map's.
Resuming plan_resuming(Job& job, const OpenScene& scene, Settings settings, const std::vector<Band>& bands) {
  settings.emplace_back("layers", join(names_of(bands)));
  Resuming resuming{.log = &job.tile_log(settings), .other_findings = [&scene](Findings& findings) {
                      if (scene.mask) scene.mask->exchange(findings);
                    }};
  if (const char* seconds = std::getenv("LANDSIFT_CHECKPOINT_SECONDS")) {
    const std::optional<double> number = parse_number(seconds);
    if (!number) throw UsageError("LANDSIFT_CHECKPOINT_SECONDS is '{:.40}', which is no number", seconds);
    resuming.seconds_between_checkpoints = *number;
  }
  return resuming;
}

/// The pixels of the scene that the box round a file's polygons touches.
Window window_round(const std::string& path, const RasterInfo& scene) {
  constexpr double rounding = 1e-6;
  Warnings unimportant;
  io::FeatureTable polygons = io::read_polygon_layer({.paths = {path}}, "extent", "layer");
  polygons.move_onto(scene, unimportant);
  const io::Extent box = polygons.extent();
  const auto within = [](double place, int length) { return static_cast<int>(std::clamp<double>(place, 0, length)); };
  const int col = within(std::floor(box.low.x + rounding), scene.grid.width);
  const int row = within(std::floor(box.low.y + rounding), scene.grid.height);
  const Window window{col, row, within(std::ceil(box.high.x - rounding), scene.grid.width) - col,
                      within(std::ceil(box.high.y - rounding), scene.grid.height) - row};
  if (window.empty())
    throw UsageError("{} lies outside {} ({})", option("extent"), scene.name, io::describe_extent(scene.grid));
  return window;
}

/// A window may well lie in a corner without data, or without clouds.
void account_for_gaps(const MapRequest& request, Warnings& warnings) {
  const std::uint64_t mapped = request.outputs.pixels();
  const double cloud_share = request.outputs.clouds().share().value_or(0);
  const std::string clouds =
      cloud_share > 0 ? fmt::format("; {:.1f}% of the scene is hidden as cloud", 100 * cloud_share) : "";
  const bool is_whole = request.region() == request.scene.info().grid.window();
  if (mapped == 0 && !is_whole) warnings.add_about_run("every pixel is nodata or masked, so the map is empty");
  if (!is_whole) return;
  if (mapped == 0) return warnings.add("every pixel is nodata or masked, so the map is empty{}", clouds);
  const io::Mask* mask = request.scene.mask;
  if (mask) mask->report(warnings);
  const std::size_t all = request.region().pixels();
  if (2 * mapped >= all || request.scene.is_cropped || (mask && mask->is_outline())) return;
  warnings.add("most of the map is nodata{}: it has {} of {} ({:.1f}%){}", mask || cloud_share > 0 ? " or masked" : "",
               with_commas(static_cast<double>(mapped)), counted(all, "pixel"),
               100.0 * static_cast<double>(mapped) / static_cast<double>(all), clouds);
}

}  // namespace

MapRules MapOptions::rules() const {
  MapRules all = cleaning;
  all.confidence = !files.confidence.empty();
  all.distance = !files.distance.empty();
  all.probabilities = !files.probabilities.empty();
  all.deviations = !files.deviations.empty();
  return all;
}

MapRules MapOptions::rules_with(const Recipe& recipe) const {
  MapRules all = rules();
  if (recipe.majority > 0) all.majority = *recipe.majority;
  return all;
}

Window MapOptions::region_of(const RasterInfo& scene) const {
  if (!extent.empty()) return window_round(extent, scene);
  if (window.empty()) return scene.grid.window();
  const Window region{window[0], window[1], window[2], window[3]};
  if (!region.empty() && intersection(region, scene.grid.window()) == region) return region;
  throw UsageError("{} does not lie within the {} × {} pixels of {}",
                   option("window", fmt::format("{}", fmt::join(window, " "))), scene.grid.width, scene.grid.height,
                   scene.name);
}

Model adjusted(Model model, const Legend& legend, const Adjustments& adjustments) {
  model.legend = restyle(model.legend, legend);
  if (!adjustments.balance.empty()) model.recipe.options["balance"] = adjustments.balance;
  if (adjustments.sets_majority_aside) model.recipe.majority = 0;
  model.recipe = method_of(model.recipe).complete(model.recipe);
  if (!model.quantities.empty()) check_can_estimate(model.recipe);
  return model;
}

Settings settings_with(const Job& job, const Model& model) {
  Settings settings = job.settings();
  std::erase(settings, Settings::value_type("method", auto_word));
  for (auto& setting : model_settings(model)) {
    if (std::ranges::count(settings, setting.first, &Settings::value_type::first) == 0)
      settings.push_back(std::move(setting));
  }
  return settings;
}

Settings settings_with_checksum(const Job& job, const Model& model) {
  Settings settings = settings_with(job, model);
  settings.emplace_back("model-checksum", fmt::format("{:08x}", checksum_of(model)));
  return settings;
}

void forecast_mapping(MemoryForecast& memory, const Job& job, const ModelPlan& model, const RasterInfo& scene,
                      const MapOptions& options, const MapOutputs& outputs, std::size_t also_held) {
  if (!job.budget().is_limit) return;
  const Recipe recipe = method_of(model.recipe).complete(model.recipe);
  const Window region = options.region_of(scene);
  const std::vector<Band> bands = options.rules().bands(model.size, choose_coding(model.classes, true));
  const cpu::MappingNeeds kernel(recipe, model.size, scene.bands, options.rules_with(recipe), bands);
  std::size_t output_bytes = pixel_bytes(bands);
  if (model.held_out_folds > 0)
    output_bytes += held_out_bytes_per_pixel(recipe.spatial.bands_after(scene.bands), bands);
  memory.add_stage(
      tile_bytes({scene, region, kernel, output_bytes}, job.budget().tile),
      predictor_bytes(job, recipe, model.size, model.held_out_folds) + outputs.held_bytes(bands, region) + also_held);
}

MapSummary map_scene(Job& job, Mapper& mapper, const MapRequest& request) {
  const Model& model = mapper.model();
  const OpenScene& scene = request.scene;
  MapOutputs& outputs = request.outputs;
  const Window region = request.region();
  const Classification layers{&model, scene.info().bands, request.options.rules_with(model.recipe)};
  const std::vector<Band> bands = layers.output_bands();
  anticipate_mapping(job.engine(), model.recipe, request.options.search, model.size(),
                     region.pixels() * request.scenes_left);

  const bool has_halo = halo_of(model.recipe) > 0 || layers.rules.majority > 0;
  scene.prepare_pass(job, region, has_halo);
  const PixelCheck check = check_before_mapping(job, request, model);
  const bool needs_pixels_on_host = request.options.search == SearchKind::kdtree || request.held_out;
  const auto resident = needs_pixels_on_host ? nullptr : scene.resident();
  const std::size_t folds = request.held_out ? request.held_out->models.size() : 0;
  const Settings settings = settings_of_map(job, request, model);
  outputs.open(layers, scene.info().grid, region, settings);
  const MapWork work{.features = resident ? *resident : *scene.raster,
                     .region = region,
                     .rules = layers.rules,
                     .search = request.options.search,
                     .all_pixels = region.pixels() * request.scenes_left,
                     .check = check,
                     .thumbnail = outputs.scene_thumbnail(),
                     .output_bytes = pixel_bytes(bands),
                     .held_bytes = predictor_bytes(job, model.recipe, model.size(), folds) +
                                   outputs.held_bytes(bands, region) + request.also_held,
                     .resuming = plan_resuming(job, scene, settings, bands),
                     .held_out = request.held_out};
  const Mapped run = mapper.apply(job.engine(), work, [&](const Tile& tile) { outputs.write(tile); });

  if (run.resumed_pixels > 0)
    job.warnings().add_reading("{:.0f}% of the map is from an earlier run that was interrupted",
                               100.0 * static_cast<double>(run.resumed_pixels) / static_cast<double>(region.pixels()));
  account_for_gaps(request, job.warnings());
  if (!request.held_out && 2 * request.samples > outputs.pixels()) {
    job.warnings().add(
        "most of the map's pixels are training samples, so it largely repeats the labels and cannot check them; {} "
        "maps each part by a model that has not seen it",
        option("held-out"));
  }
  outputs.finish(job.warnings_to_write());
  return {scene.summary(outputs.clouds()),
          run,
          outputs.pixels(),
          layers.map_legend(),
          outputs.census(),
          request.options.window.empty() ? "" : job.fingerprint(settings)};
}

}  // namespace geo::jobs
