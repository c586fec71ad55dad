#include <mutex>
#include <thread>

#include "batch_folder.hpp"
#include "batch_list.hpp"
#include "geo/core/cancel.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/text.hpp"
#include "geo/io/library.hpp"
#include "geo/io/text_file.hpp"
#include "geo/learn/band_match.hpp"
#include "geo/learn/model_file.hpp"
#include "geo/report/text_table.hpp"
#include "mapping.hpp"
#include "training.hpp"

namespace landsift {
namespace {

namespace fs = std::filesystem;

const Option out_dir{.name = "out-dir",
                     .kind = Kind::folder_output,
                     .value_name = "DIR",
                     .help = "Where the maps and the summary go",
                     .required = true};

// Without a byte-order mark, Excel would not read the names as UTF-8.
constexpr std::string_view csv_start = "\xef\xbb\xbfscene,status,id,name,pixels,area_ha\n";
constexpr std::string_view json_start = "{\n  \"scenes\": [";

class Batch {
 public:
  Batch(Context& context, const std::vector<BatchScene>& scenes)
      : context_(context),
        scenes_(scenes),
        model_(given_model(context)),
        results_(scenes.size()),
        workers_(std::clamp(context.threads() / 4, 2, 4)) {
    const Arguments& args = context.args();
    recipe_ = {{"model", geo::load_model(args.text(opt::model)).checksum},

               {"mask", stamps_of(args.given(opt::mask) ? geo::io::files_behind(args.text(opt::mask))
                                                        : std::vector<std::string>())}};
    for (const geo::LandClass& land_class : model_.legend)
      recipe_["legend"].push_back({land_class.name, geo::to_hex(land_class.shade())});
    for (const Option* option : opt::scene_reading + opt::map_cleaning + Options{&opt::format, &opt::creation}) {
      if (args.given(*option)) recipe_["options"][option->name] = args.texts(*option);
    }
  }

  /// Several scenes are under way at once. Those that another run has in hand come last, once it has let them go.
  void run() {
    std::atomic<std::size_t> next = 0;
    geo::parallel_each(workers_, [&](std::size_t) {
      for (std::size_t index = next++; index < scenes_.size(); index = next++) attempt(index);
    });
    for (std::size_t index = 0; index < scenes_.size(); ++index) {
      while (results_[index].is_null() && !attempt(index)) std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }

  const std::vector<Json>& results() const { return results_; }
  int exit_status() const { return exit_status_; }
  std::string device() const { return classifier_ ? classifier_->backend->name() : "cpu"; }

 private:
  /// False if another run has the scene.
  bool attempt(std::size_t index) {
    geo::throw_if_cancelled();
    const BatchScene& scene = scenes_[index];
    const geo::io::GdalSettings settings;
    Json result = {{"scene", scene.path}};
    int status = 0;
    try {
      MapSlot slot(context_.args().text(out_dir), scene.name);
      if (!slot.try_lock()) return false;
      result.update(bring_up_to_date(scene, slot));
    } catch (const std::exception& error) {
      geo::throw_if_cancelled();
      status = std::max(3, failure_of(error).status);
      result.update({{"status", "failed"}, {"error", failure_of(error).text}});
    }
    const std::scoped_lock lock(report_mutex_);
    exit_status_ = std::max(exit_status_, status);
    context_.console().log(
        fmt::format("{} of {}: {} {}", ++finished_, scenes_.size(), scene.path, result["status"].get<std::string>()));
    if (status != 0) Console::print("error", scene.path + ": " + result["error"].get<std::string>());
    for (const std::string& warning : result.value("warnings", std::vector<std::string>()))
      context_.warnings().add("{}: {}", scene.path, warning);
    context_.console().flush_warnings();
    results_[index] = std::move(result);
    return true;
  }

  Json bring_up_to_date(const BatchScene& given, const MapSlot& slot) {
    Arguments arguments = context_.args();
    arguments.forget({&opt::list, &opt::shard});
    arguments.set(opt::batch_scenes, {given.path});
    Context context(context_, std::move(arguments), workers_, slot.fresh_work_folder());
    const OpenScene scene = open_scene_for(context, open_stack(context, opt::batch_scenes), model_);
    Json source = recipe_;
    source["scene"] = stamps_of(scene.raster->files());
    Json outcome = {{"status", "skipped"}, {"output", slot.map()}};
    if (const auto earlier = slot.result_from(source)) return outcome.update(*earlier), outcome;

    if (!context.args().given(opt::overwrite) && !slot.may_replace())
      throw geo::OutputError("{} exists, and no batch wrote it; give --overwrite to replace it", slot.map());
    MapOutputs outputs(context, slot.map());
    context.outputs().protect(scene.raster->files());
    const geo::RasterInfo& info = scene.raster->info();
    const auto classifier = classifier_for(context, info);
    const geo::RangeWatch watched(*scene.raster, info.grid.window(), model_);
    make_map(context, *classifier, watched, info.grid.window(), outputs);
    watched.report(context.warnings());
    context.commit();
    const Json all = summarise_map(slot.map(), *classifier, *scene.raster, nullptr, outputs.census()).json;
    const Json result = {
        {"pixels", all["pixels"]}, {"classes", all["classes"]}, {"warnings", context.warnings().texts()}};
    slot.record(source, result);
    outcome["status"] = "done";
    return outcome.update(result), outcome;
  }

  /// One serves all scenes whose bands have the same types and units.
  std::shared_ptr<const Classifier> classifier_for(Context& context, const geo::RasterInfo& scene) {
    const std::scoped_lock lock(classifier_mutex_);
    const auto units = [](const geo::Band& band) { return std::tuple(band.type, band.scale, band.offset); };
    if (!classifier_ || !std::ranges::equal(classifier_->job.scene_bands, scene.bands, {}, units, units))
      classifier_ = std::make_shared<Classifier>(context, model_, scene.bands,
                                                 scene.grid.window().pixels() * (scenes_.size() - finished_));
    return classifier_;
  }

  Context& context_;
  const std::vector<BatchScene>& scenes_;
  geo::Model model_;
  Json recipe_;  // all that shapes a map, but for its scene
  std::vector<Json> results_;
  int workers_;
  std::mutex classifier_mutex_;
  std::shared_ptr<const Classifier> classifier_;
  std::mutex report_mutex_;
  std::atomic<std::size_t> finished_ = 0;
  int exit_status_ = 0;
};

std::string to_csv(const std::vector<Json>& scenes) {
  std::string text(csv_start);
  for (const Json& scene : scenes) {
    const std::string start = geo::csv_text(scene["scene"]) + ',' + scene["status"].get<std::string>();
    if (!scene.contains("classes")) text += start + ",,,,\n";
    for (Json entry : scene.value("classes", Json::array())) {
      text += fmt::format("{},{},{},{},{}\n", start, entry["id"].dump(), geo::csv_text(entry.value("name", "")),
                          entry["pixels"].dump(), entry["area_ha"].is_null() ? "" : entry["area_ha"].dump());
    }
  }
  return text;
}

void refuse_foreign(const std::string& path, std::string_view start) {
  if (fs::exists(path) && geo::io::read_bytes(path, start.size()) != start)
    throw geo::UsageError("{} exists, and no batch wrote it; give --overwrite to replace it", path);
}

Summary batch(Context& context) {
  const Arguments& args = context.args();
  const BatchList list = read_batch_list(args);
  context.raster_format(true);
  Batch work(context, list.scenes);
  const fs::path folder = args.text(out_dir);
  const std::string summary_path = folder / list.summary_name;
  if (!args.given(opt::overwrite)) {
    refuse_foreign(summary_path + ".csv", csv_start);
    refuse_foreign(summary_path + ".json", json_start);
  }
  context.devices().confirm();
  std::error_code error;
  fs::create_directories(folder / ".landsift", error);
  if (error) throw geo::OutputError("cannot write in {}: {}", folder.string(), error.message());
  work.run();

  Context writing(context, args, 1, folder / ".landsift");
  geo::io::write_bytes(writing.stage(summary_path + ".json"), to_text({{"scenes", work.results()}}));
  geo::io::write_bytes(writing.stage(summary_path + ".csv"), to_csv(work.results()));
  writing.commit();
  const auto count = [&](const char* status) {
    return std::ranges::count_if(work.results(), [&](const Json& scene) { return scene["status"] == status; });
  };
  return {{{"scenes", work.results()}, {"device", work.device()}, {"seconds", {{"total", context.seconds()}}}},
          fmt::format("{} done, {} skipped, {} failed in {:.2f} s; the class areas are in {}.csv\n", count("done"),
                      count("skipped"), count("failed"), context.seconds(), summary_path),
          work.exit_status()};
}

}  // namespace

Command batch_command() {
  return {"batch", "Classify many scenes with one model, skipping those that are up to date",
          "landsift batch scenes/*.tif --model landcover.model --out-dir maps",
          Options{&opt::batch_scenes, &opt::list, &opt::model, &out_dir, &opt::shard} + opt::scene_reading +
              opt::map_cleaning + Options{&opt::legend, &opt::search, &opt::format, &opt::creation},
          batch};
}

}  // namespace landsift
