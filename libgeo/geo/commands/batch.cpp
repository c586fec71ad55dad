#include <thread>

#include "geo/commands/batch/batch.hpp"
#include "geo/commands/batch/map_slot.hpp"
#include "geo/commands/batch/progress.hpp"
#include "geo/commands/batch/summary.hpp"
#include "geo/commands/parts.hpp"
#include "geo/core/parallel.hpp"
#include "geo/io/legends/legend_file.hpp"
#include "geo/io/products/delivery.hpp"
#include "geo/io/text_file.hpp"
#include "geo/io/zip.hpp"
#include "geo/report/model_text.hpp"

namespace geo::commands {
namespace {

struct BatchCommand final : Command {
  BatchOptions batch;

  BatchCommand()
      : Command({"batch", "Classify", "Batch: classify many scenes",
                 "Classify many scenes with one model, skipping those that are up to date",
                 "landsift batch scenes/*.tif --model landcover.model --out-dir maps"}) {
    add_scene(options, batch.scenes)
        .explain(
            "Each is one scene: a multiband file, or a product's folder, archive, metadata or STAC Item; for a series, "
            "an ItemCollection or a .txt list");
    add_model(options, batch.model).required();
    options.add("out-dir", batch.out_dir, "Where the maps and the summary go")
        .is(Kind::folder_output)
        .value("DIR")
        .required();
    options.add("shard", Kind::text, "Do only every N-th scene, from the I-th on; I counts from 1")
        .value("I/N")
        .also([this](const Words& words) { batch.shard = Shard::parse(words[0]); });
    add_scene_reading(options, batch.scenes);
    options.begin_group("Cleaning the map");
    options.add("balance", batch.adjustments.balance, std::string(balance_option.help) + "; by default the model's")
        .is(Kind::number)
        .range(0, 1);
    add_cleaning(options, batch.cleaning);
    options["majority"].also([this](const Words& /*side*/) { batch.adjustments.sets_majority_aside = true; });
    options.begin_group("Further outputs");
    add_legend(options, batch.legend);
    add_search(options, batch.search);
    options.add("confidence", batch.confidence, "Write each map's confidence too, as NAME-confidence.tif");
    options.add("preview", batch.preview, "Write a picture of each map too, as NAME-preview.png").essential();
    add_format(options, batch.format);
    add_zones(options, batch.zones);
  }

  void check() override { batch.job = options.job; }
  Summary run_jobs(Engine& engine) const override;
};

namespace fs = std::filesystem;

/// Scenes are small enough that one cannot keep many threads busy.
constexpr int threads_per_scene = 4;
constexpr int fewest_workers = 2;
constexpr int most_workers = 4;
constexpr std::chrono::milliseconds pause_for_lock{100};

bool is_of_whole_batch(const TypedOption& option) {
  constexpr std::string_view names[] = {"scene", "list", "shard", "zones", "zone-field", "layer"};
  return std::ranges::count(names, option.name) > 0;
}

/// All that shapes a map, but for the files of its scene and mask, as its record holds it.
Json recipe_of(const BatchOptions& options, const Model& model) {
  Json recipe = {{"model", checksum_of(model)}, {"mask", nullptr}};
  for (const LandClass& land_class : model.legend)
    recipe["legend"].push_back({land_class.name, to_hex(land_class.shade())});
  constexpr std::string_view stamped_or_idle[] = {"model", "legend", "seed", "confidence", "preview"};
  for (const TypedOption& option : options.job.typed) {
    if (is_of_whole_batch(option) || std::ranges::count(stamped_or_idle, option.name) > 0) continue;
    for (const std::string& word : option.words) recipe["options"][option.name].push_back(without_secrets(word));
  }
  return recipe;
}

/// Those that hold some of the scene's map.
Areas count_zones(Engine& engine, const io::ZoneFile& file, SceneOutcome& scene) {
  Warnings warnings;
  const auto map = io::open_map(scene.output, {}, warnings);
  std::vector<io::Zone> zones = file.place_on(map->info(), warnings);
  Areas areas = count_by_zone(engine, *map, zones);
  std::erase_if(areas.zones, [](const ZoneCovers& zone) { return zone.covers.empty(); });
  std::ranges::copy(warnings.texts(), std::back_inserter(scene.record.warnings));
  return areas;
}

/// As the files of the summary have them: without the user's folders.
std::vector<SceneOutcome> to_write(std::vector<SceneOutcome> outcomes, const Folders& of_batch) {
  for (SceneOutcome& outcome : outcomes) {
    Folders folders = of_batch;
    folders.add(outcome.scene);
    // All Sentinel-2 products have a metadata file of the same name.
    const std::string name = io::scene_name(outcome.scene);
    const std::string file = without_folders(outcome.scene);
    outcome.scene = file.starts_with(name) ? file : name;
    outcome.output = without_folders(outcome.output);
    outcome.failure.text = folders.cut_from(outcome.failure.text);
    for (std::string& warning : outcome.record.warnings) warning = folders.cut_from(warning);
  }
  return outcomes;
}

class Batch {
 public:
  /// `inputs` are those beside the scenes.
  Batch(Engine& engine, const BatchOptions& options, JobInputs inputs, std::vector<BatchScene> scenes)
      : engine_(engine),
        options_(options),
        inputs_(std::move(inputs)),
        scenes_(std::move(scenes)),
        legend_(io::load_legend(options.legend, options.job.encoding)),
        model_(adjusted(load_model(options.model), legend_, options.adjustments)),
        zones_(options.zones.open(options.job.encoding, engine.warnings())),
        outcomes_(scenes_.size()),
        workers_(std::clamp(engine.threads() / threads_per_scene, fewest_workers, most_workers)) {
    check_is_of_pixels(model_, options.model);
    MapRules rules = options.cleaning;
    rules.confidence = options.confidence;
    rules.check(model_.recipe, has_quantities());
    options.format.check(!has_quantities());
    if (has_quantities() && (zones_ || options.preview || !legend_.empty()))
      throw UsageError("{}, {} and {} need classes, and {} estimates quantities", option("zones"), option("preview"),
                       option("legend"), options.model);
    recipe_ = recipe_of(options, model_);
  }

  /// Several scenes are under way at once. Those that another run has in hand come last, once it has let them go.
  std::vector<SceneOutcome> run() {
    std::atomic<std::size_t> next = 0;
    parallel_each(workers_, [&](std::size_t) {
      for (std::size_t index = next++; index < scenes_.size(); index = next++) attempt(index);
    });
    for (std::size_t index = 0; index < scenes_.size(); ++index) {
      while (outcomes_[index].scene.empty() && !attempt(index)) std::this_thread::sleep_for(pause_for_lock);
    }
    return std::move(outcomes_);
  }

  void report(const std::vector<SceneOutcome>& outcomes, Warnings& warnings) const {
    check_legend(legend_, options_.legend, model_.legend, warnings);
    const auto has_zones = [](const SceneOutcome& outcome) {
      return outcome.by_zone && !outcome.by_zone->zones.empty();
    };
    if (zones_ && std::ranges::none_of(outcomes, has_zones))
      warnings.add("no zone of {} ({}) holds a mapped pixel", zones_->name(), zones_->extent());
  }
  std::string device() const { return mapper_.device(); }

 private:
  bool has_quantities() const { return !model_.quantities.empty(); }
  /// False if another run has the scene.
  bool attempt(std::size_t index) {
    throw_if_cancelled();
    const BatchScene& scene = scenes_[index];
    SceneOutcome outcome;
    try {
      MapSlot slot(options_, scene.name, !has_quantities());
      if (!slot.try_lock()) return false;
      BatchProgress::OfScene listener(progress_, scene.path);
      Engine part(engine_, workers_, &listener);
      execute(part, [&] {
        SceneOutcome made = bring_up_to_date(part, scene.path, slot);
        if (zones_) made.by_zone = count_zones(part, *zones_, made);
        outcome = std::move(made);
      });
    } catch (const std::exception& error) {
      throw_if_cancelled();
      outcome.failure = report_of(error);
      outcome.failure.kind = std::max(outcome.failure.kind, FailureKind::unusable_input);  // the call itself was right
    }

    outcome.scene = without_secrets(scene.path);
    progress_.ended(scene.path, outcome.status_name(), outcome.failure.text, outcome.record.warnings);
    outcomes_[index] = std::move(outcome);
    return true;
  }

  /// As if that scene alone had been given. The slot decides whether its map may be replaced.
  JobOptions options_for(const std::string& scene) const {
    JobOptions job_options = options_.job;
    job_options.overwrite = true;
    std::erase_if(job_options.typed, is_of_whole_batch);
    job_options.typed.insert(job_options.typed.begin(), {"scene", {scene}, true});
    return job_options;
  }

  SceneOutcome bring_up_to_date(Engine& engine, const std::string& path, const MapSlot& slot) {
    Job job(engine, "batch", options_for(path), inputs_, slot.fresh_work_folder());
    job.add_inputs({path});
    SceneSpec spec = options_.scenes.of({path});
    spec.checks_zips = false;
    const OpenScene scene = open_scene_for(job, spec, model_, options_.model);
    MapSource source{recipe_, scene.origin.steps};
    std::vector<std::string> read;
    for (const std::string& raster : scene.paths) std::ranges::copy(job.files_behind(raster), std::back_inserter(read));
    const std::string mask = options_.scenes.common_mask();
    source.typed["mask"] = mask.empty() ? Json::array() : stamps_of(job.files_behind(mask));
    source.typed["scene"] = stamps_of(read);
    if (!scene.origin.product.empty()) source.typed["product"] = scene.origin.product;
    const MapFiles& files = slot.files();
    if (auto earlier = slot.record_from(source))
      return {path, SceneOutcome::Status::skipped, files.map, std::move(*earlier), scene.date};
    if (!options_.job.overwrite) slot.refuse_foreign_files();
    io::check_zipped(scene.paths);

    MapOutputs outputs(job, files, has_quantities());
    const MapOptions wanted{files, options_.cleaning, options_.search};
    const MapSummary map = map_scene(
        job, mapper_, {.scene = scene, .options = wanted, .outputs = outputs, .scenes_left = progress_.scenes_left()});

    slot.claim_companions();
    job.commit();
    MapRecord record{map.pixels, class_entries(model_, map.legend, &map.census), job.warnings_to_write(),
                     model_.quantities};
    if (map.scene.cloud_share) record.clear_share = 1 - *map.scene.cloud_share;
    slot.record(source, record);
    record.warnings = job.warnings().texts();
    return {path, SceneOutcome::Status::done, files.map, std::move(record), scene.date};
  }

  Engine& engine_;
  const BatchOptions& options_;
  JobInputs inputs_;
  std::vector<BatchScene> scenes_;
  Legend legend_;
  Model model_;
  std::optional<io::ZoneFile> zones_;
  Json recipe_;
  std::vector<SceneOutcome> outcomes_;
  int workers_;
  Mapper mapper_{model_};
  BatchProgress progress_{engine_, scenes_.size()};
};

Summary BatchCommand::run_jobs(Engine& engine) const {
  const Stopwatch watch;
  const JobInputs shared = inputs("scene");
  Batch work(engine, batch, shared, list_scenes(batch));
  const fs::path folder = batch.out_dir;
  const std::string name =
      batch.shard ? fmt::format("summary-{}-of-{}", batch.shard->index, batch.shard->count) : "summary";
  const std::string stem = (folder / name).string();
  if (!batch.job.overwrite) refuse_foreign_summary(stem);
  engine.devices().confirm();
  std::error_code error;
  fs::create_directories(folder / ".landsift", error);
  if (error) throw OutputError("cannot write in {}: {}", folder.string(), error.message());

  const std::vector<SceneOutcome> outcomes = work.run();
  Job writing(engine, "batch", {.overwrite = true, .typed = batch.job.typed}, shared, (folder / ".landsift").string());
  work.report(outcomes, engine.warnings());
  const std::vector<SceneOutcome> written = to_write(outcomes, writing.folders());
  io::write_bytes(writing.stage(stem + ".json"), to_text({{"scenes", scenes_json(written)}}));
  io::write_bytes(writing.stage(stem + ".csv"), scenes_csv(written, !batch.zones.path.empty()));
  writing.commit();

  using enum SceneOutcome::Status;
  const auto count = [&](SceneOutcome::Status status) {
    return std::ranges::count(outcomes, status, &SceneOutcome::status);
  };
  Summary summary{
      {{"scenes", scenes_json(outcomes)}, {"device", work.device()}, {"seconds", {{"total", watch.seconds()}}}},
      fmt::format("{} done, {} skipped, {} failed in {:.2f} s; the class areas are in {}.csv\n", count(done),
                  count(skipped), count(failed), watch.seconds(), stem)};
  for (const SceneOutcome& scene : outcomes)
    summary.exit_status = std::max(summary.exit_status, static_cast<int>(scene.failure.kind));
  return summary;
}

}  // namespace

std::unique_ptr<Command> make_batch() { return std::make_unique<BatchCommand>(); }

}  // namespace geo::commands
