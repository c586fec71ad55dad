#include "geo/jobs/train.hpp"

#include "geo/learn/scene_watch.hpp"

namespace geo::jobs {

TrainResult train(Engine& engine, const TrainOptions& options) {
  JobInputs inputs{options.scene.files, {options.scene.reading.mask.path}};
  options.training.labels.add_to(inputs);
  method_of(options.recipe).complete(options.recipe);  // refuses a wrong one before any pixel is read
  return run_job(engine, "train", options.job, inputs, [&](Job& job) {
    const std::string staged = job.stage(options.output);
    const OpenScene scene = open_scene(job, options.scene);
    const TrainingData data(job, scene, options.training);
    MemoryForecast memory(job.budget());
    data.forecast(memory, options.recipe);
    memory.check();

    const CloudCount clouds = scene.count_clouds(job.budget());
    const Samples samples = data.read(options.recipe.spatial, job.warnings());
    warn_of_fill(samples.values, scene.info().bands.size(), "what is labelled in " + scene.info().name, job.warnings());
    warn_of_negatives(samples.values, scene.info(), job.warnings());
    TrainResult result{scene.summary(clouds), data.train(samples, options.recipe), left_out_of(samples)};
    check_legend(job, options.training.labels.legend, result.model.legend);
    save_model(result.model, staged);
    result.seconds = job.seconds();
    return result;
  });
}

}  // namespace geo::jobs
