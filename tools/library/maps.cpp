#include "geo/api/maps.hpp"

#include "cuda/gpu.hpp"
#include "geo/commands/list.hpp"
#include "geo/core/buffer.hpp"
#include "geo/core/limits.hpp"
#include "geo/report/model_text.hpp"

namespace geo::api {
namespace {

/// An engine for one call, which passes its progress on.
class Call final : Listener {
 public:
  explicit Call(const Run& run) : run_(run), engine_(engine_options()) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() override { release_spare_memory(); }  // the calling program goes on, and may need it

  Engine& engine() { return engine_; }

 private:
  EngineOptions engine_options() {
    EngineOptions options{.device = run_.device, .gpu = &gpu::driver, .cancel = run_.cancel};
    if (run_.threads > 0) options.threads = run_.threads;
    if (run_.memory_mb > 0) options.megabytes = run_.memory_mb;
    if (run_.progress) options.listener = this;
    return options;
  }

  void task_began(const std::string& name) override { task_ = name; }
  void progressed(double share, const Warnings& /*warnings*/) override { run_.progress(task_, share); }

  const Run& run_;
  std::string task_;
  Engine engine_;
};

const std::string& required(const std::string& path, const char* what) {
  if (path.empty()) throw UsageError("the {} has no file name", what);
  return path;
}

/// An empty list, or an empty text, leaves the option unset.
void set(commands::Command& command, const std::string& name, const std::vector<std::string>& items) {
  if (!items.empty() && items != std::vector<std::string>{""}) command.options[name].set_items(items);
}

void set_labels(commands::Command& command, const char* name, const Labels& labels, const char* what) {
  set(command, name, {required(labels.path, what)});
  set(command, "field", {labels.field});
  set(command, "layer", {labels.layer});
  set(command, "legend", {labels.legend});
}

Json call(commands::Command& command, const Run& run) {
  command.settle();
  command.options.job.seed = run.seed;
  command.options.job.overwrite = run.overwrite;
  return command.call(Call(run).engine()).json;
}

std::optional<double> number_or_none(const Json& value) {
  return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

void set_scene(commands::Command& command, const Scene& scene) {
  set(command, "scene", scene.files);
  set(command, "bands", scene.bands);
  set(command, "mask", {scene.mask});
  if (scene.nodata) set(command, "nodata", {fmt::format("{}", *scene.nodata)});
}

Summary summary_of(const Json& result) {
  Summary summary{result.value("device", "cpu"), {}, result["warnings"]};
  for (const Json& entry : result["classes"]) {
    summary.classes.push_back({entry["id"], entry["name"], entry["samples"], entry.value("pixels", std::uint64_t{0}),
                               number_or_none(entry.value("area_ha", Json()))});
  }
  return summary;
}

}  // namespace

Summary train(const Scene& scene, const Labels& labels, const std::string& model_file, const Training& training,
              const Run& run) {
  const auto command = commands::make_command("train");
  set_scene(*command, scene);
  set_labels(*command, "labels", labels, "training data");
  set(*command, "output", {required(model_file, "model")});
  set(*command, "method", {training.method});
  for (const auto& [name, value] : training.options) command->options[name].set({value});
  if (training.denoise != 0) set(*command, "denoise", {std::to_string(training.denoise)});
  if (!training.context.empty()) command->options["context"].set({fmt::format("{}", fmt::join(training.context, ","))});
  set(*command, "max-samples", {std::to_string(training.max_samples)});
  return summary_of(call(*command, run));
}

Summary classify(const Scene& scene, const std::string& model_file, const std::string& map_file, const Run& run) {
  const auto command = commands::make_command("classify");
  set_scene(*command, scene);
  set(*command, "model", {required(model_file, "model")});
  set(*command, "output", {required(map_file, "map")});
  return summary_of(call(*command, run));
}

Accuracy assess(const std::string& map_file, const Labels& reference, const std::vector<std::string>& report_files,
                const Run& run) {
  const auto command = commands::make_command("assess");
  set(*command, "map", {required(map_file, "map")});
  set_labels(*command, "reference", reference, "reference");
  set(*command, "report", report_files);
  const Json result = call(*command, run);
  if (result["overall_accuracy"].is_null())
    throw InputError("a stratum of {} has no point with a class, so the accuracy is undefined", reference.path);
  Accuracy accuracy{result["overall_accuracy"], number_or_none(result["kappa"]), {}, result["warnings"]};
  for (const Json& entry : result["classes"])
    accuracy.classes.push_back({entry["id"], entry["name"], number_or_none(entry["users_accuracy"]),
                                number_or_none(entry["producers_accuracy"])});
  return accuracy;
}

}  // namespace geo::api
