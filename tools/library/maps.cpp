#include "geo/api/maps.hpp"

#include "cuda/gpu.hpp"
#include "geo/commands/list.hpp"
#include "geo/core/buffer.hpp"
#include "geo/core/limits.hpp"
#include "geo/jobs/classify.hpp"
#include "geo/jobs/train.hpp"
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
  jobs::JobOptions job() const { return {run_.overwrite, run_.seed}; }

  Summary summary(const std::string& device, const std::vector<ClassEntry>& classes) {
    Summary summary{device, {}, engine_.warnings().texts()};
    for (const auto& [land_class, samples, pixels, hectares] : classes)
      summary.classes.push_back({land_class.id, land_class.label(), samples, pixels.value_or(0), hectares});
    return summary;
  }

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
  void item_ended(const std::string& /*status*/, const std::string& /*error*/, const Warnings& /*warnings*/) override {}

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
  set(command, "seed", {std::to_string(run.seed)});
  if (run.overwrite) command.options["overwrite"].set({});
  command.settle();
  return command.call(Call(run).engine()).json;
}

std::optional<double> number_or_none(const Json& value) {
  return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

jobs::SceneSpec to_spec(const Scene& scene) { return {scene.files, scene.bands, {scene.nodata, {scene.mask}}}; }

jobs::LabelOptions to_options(const Labels& labels, const char* what) {
  return {
      .paths = {required(labels.path, what)}, .field = labels.field, .layer = labels.layer, .legend = labels.legend};
}

}  // namespace

Summary train(const Scene& scene, const Labels& labels, const std::string& model_file, const Training& training,
              const Run& run) {
  if (training.max_samples < 1 || training.max_samples > limits::samples)
    throw UsageError("max_samples is from 1 to {}, not {}", limits::samples, training.max_samples);
  const jobs::TrainingOptions data{to_options(labels, "training data"), training.max_samples};
  const Recipe recipe{training.method, training.options, make_spatial(training.denoise, training.context)};
  Call call(run);
  const jobs::TrainResult result =
      jobs::train(call.engine(), {call.job(), to_spec(scene), data, recipe, required(model_file, "model")});
  return call.summary("cpu", class_entries(result.model, result.model.legend, nullptr));
}

Summary classify(const Scene& scene, const std::string& model_file, const std::string& map_file, const Run& run) {
  Call call(run);
  const jobs::ClassifyResult result = jobs::classify(call.engine(), {.job = call.job(),
                                                                     .scene = to_spec(scene),
                                                                     .model = required(model_file, "model"),
                                                                     .map = {{required(map_file, "map")}}});
  return call.summary(result.map.run.device, class_entries(result.model, result.map.legend, &result.map.census));
}

Accuracy assess(const std::string& map_file, const Labels& reference, const std::vector<std::string>& report_files,
                const Run& run) {
  const auto command = commands::with_common_options(commands::make_assess());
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
