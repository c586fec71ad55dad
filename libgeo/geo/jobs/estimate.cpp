#include "geo/jobs/estimate.hpp"

#include <ostream>

#include "geo/jobs/mapping/mapping.hpp"
#include "geo/jobs/reports/report_files.hpp"
#include "geo/jobs/training/table_samples.hpp"
#include "geo/jobs/training/validation.hpp"
#include "geo/learn/checks/scene_watch.hpp"
#include "geo/samples/folds.hpp"
#include "geo/search/choice.hpp"

namespace geo::jobs {
namespace {

class EstimateJob {
 public:
  EstimateJob(Job& job, const EstimateOptions& options)
      : job_(job),
        options_(options),
        outputs_(job, options.map.files, true),
        saved_model_(job.stage(options.saved_model)),
        reports_(job, options.reports, {".html", ".csv"}) {}

  EstimateResult run() {
    if (options_.plots) {
      train(*options_.plots);
    } else {
      model_ = load_model(options_.model);
      if (model_.quantities.empty())
        throw UsageError("{} is a model of classes; give it to landsift classify", options_.model);
      options_.map.rules().check(model_.recipe, true);
    }
    if (makes_map()) map();
    if (!saved_model_.empty()) save_model(model_, saved_model_, options_.saved_model);
    reports_.write(".csv", [&](std::ostream& file) { write_csv(*result_.validation, file); });
    reports_.write(".html", [&](std::ostream& file) {
      file << validation_html(*result_.validation,
                              reports_.frame("Estimates of " + join(model_.quantities), settings_with(job_, model_)));
    });
    result_.seconds = job_.seconds();
    return std::move(result_);
  }

 private:
  bool makes_map() const { return !options_.map.files.map.empty(); }

  void train(const TrainingOptions& source) {
    const Recipe& recipe = options_.recipe;
    check_can_estimate(method_of(recipe).complete(recipe));
    options_.map.rules().check(recipe, true);
    if (!source.are_tables) scene_ = open_scene(job_, options_.scene);
    const TrainingData data(job_, scene_, source, options_.scene.bands);
    const ModelSize size = data.size(recipe.spatial);
    MemoryForecast memory(job_.budget());
    data.forecast(memory, recipe);
    if (options_.validation)
      memory.add_stage({data.decoder_bytes()}, cross_validation_bytes(recipe, size, options_.validation->fold_count()));
    if (makes_map() && scene_.raster)
      forecast_mapping(memory, job_, {recipe, size}, scene_.info(), options_.map, outputs_);
    memory.check();

    const Dataset plots = data.read(recipe.spatial, job_.warnings());
    if (!makes_map()) result_.map.scene = data.summary();
    model_ = data.train(plots, recipe);
    if (!options_.validation) return;
    result_.validation = validate_estimates(job_, plots, model_, *options_.validation, options_.map.search);
    result_.map.run.device = result_.validation->device;
    if (method_of(recipe).about.searches)
      result_.map.run.search = choose_search(options_.map.search, size.samples, model_.size().features);
  }

  void map() {
    const bool is_training_scene = scene_.raster != nullptr;
    if (!is_training_scene) {
      SceneSpec spec = options_.scene;
      if (options_.plots) spec.bands.clear();  // they chose the tables' columns
      scene_ = open_scene_for(job_, spec, model_, options_.plots ? "the table" : options_.model);
    }
    Mapper mapper(model_);
    result_.map = map_scene(job_, mapper, {scene_, options_.map, outputs_, is_training_scene});
  }

  Job& job_;
  const EstimateOptions& options_;
  MapOutputs outputs_;
  std::string saved_model_;  // where it is staged
  ReportFiles reports_;
  OpenScene scene_;
  EstimateResult result_;
  Model& model_ = result_.model;
};

}  // namespace

EstimateResult estimate(Engine& engine, const EstimateOptions& options) {
  JobInputs inputs = options.scene.inputs();
  inputs.others.push_back(options.model);
  if (options.plots) options.plots->labels.add_to(inputs);
  return run_job(engine, "estimate", options.job, inputs, [&](Job& job) { return EstimateJob(job, options).run(); });
}

}  // namespace geo::jobs
