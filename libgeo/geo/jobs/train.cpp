#include "geo/jobs/train.hpp"

#include "geo/jobs/mapping/mapping.hpp"
#include "geo/jobs/reports/reports.hpp"
#include "geo/learn/checks/scene_watch.hpp"
#include "geo/report/model_text.hpp"

namespace geo::jobs {
namespace {

TrainResult save_trained(Job& job, const TrainOptions& options) {
  const std::string staged = job.stage(options.output);
  const Reports reports(job, options.reports);
  const OpenScene scene = options.training.are_tables ? OpenScene() : open_scene(job, options.scene);
  const TrainingData data(job, scene, options.training, options.scene.bands);
  MemoryForecast memory(job.budget());
  data.forecast(memory, options.recipe);
  if (options.validation && job.budget().is_limit) {
    memory.add_stage({data.decoder_bytes()}, cross_validation_bytes(options.recipe, data.size(options.recipe.spatial),
                                                                    options.validation->fold_count()));
  }
  memory.check();

  const Dataset samples = data.read(options.recipe.spatial, job.warnings());
  const RasterInfo& info = data.origin().scene;
  warn_of_fill(samples.features, info.bands.size(), "what is labelled in " + info.name, job.warnings());
  TrainResult result{data.summary(), data.train(samples, options.recipe), left_out_of(samples)};
  check_legend(job, options.training.labels.legend, result.model.legend);
  if (options.validation) {
    result.assessment = std::make_shared<Assessment>(validate(job, samples, result.model, *options.validation, {}));
    reports.write(result.assessment, {.frame = {"Accuracy of " + options.output, settings_with(job, result.model)},
                                      .signatures = in_physical_units(signatures_of(samples, info.bands), info.bands),
                                      .out_of_bag = result.model.out_of_bag,
                                      .importances = importances_of(result.model)});
  }
  save_model(result.model, staged, options.output);
  result.seconds = job.seconds();
  return result;
}

}  // namespace

TrainResult train(Engine& engine, const TrainOptions& options) {
  JobInputs inputs = options.scene.inputs();
  options.training.labels.add_to(inputs);
  method_of(options.recipe).complete(options.recipe);  // refuses a wrong one before any pixel is read
  return run_job(engine, "train", options.job, inputs, [&](Job& job) { return save_trained(job, options); });
}

}  // namespace geo::jobs
