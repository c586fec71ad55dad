#include "geo/jobs/tune.hpp"

#include <numeric>

namespace geo::jobs {
namespace {

/// With more, context makes so many features that it is tried only on request.
constexpr std::size_t most_bands_for_context = 32;

std::vector<Spatial> filters_to_try(const TuneOptions& options, std::size_t bands) {
  if (options.training.are_tables) return {Spatial()};
  std::vector<std::vector<int>> contexts = options.contexts;
  if (contexts.empty()) {
    contexts.emplace_back();
    if (bands <= most_bands_for_context) contexts.push_back({5, 15});
  }
  std::vector<Spatial> all;
  for (const std::vector<int>& context : contexts) {
    const std::vector<int> usual = context.empty() ? std::vector{0, 3} : std::vector{0};
    for (const int median : options.medians.empty() ? usual : options.medians) {
      const Spatial spatial{median, context};
      if (std::ranges::count(all, spatial) == 0) all.push_back(spatial);
    }
  }
  return all;
}

void check_memory(const Job& job, const TrainingData& data, const TuneOptions& options,
                  const std::vector<Spatial>& filters) {
  std::vector<Recipe> recipes;
  for (const Spatial& spatial : filters)
    std::ranges::move(options.grid.recipes(spatial, data.size(spatial), job.seed()), std::back_inserter(recipes));
  // The trials and the folds stay while the samples are read again.
  MemoryForecast memory(job.budget().holding(trial_bytes(data.size({}), recipes.size())));
  for (const Recipe& recipe : recipes) {
    data.forecast(memory, recipe);
    memory.add_stage(data.decoder_bytes(),
                     cross_validation_bytes(recipe, data.size(recipe.spatial), options.validation.folds));
  }
  memory.check();
}

TuneResult find_best(Job& job, const TuneOptions& options) {
  const std::string staged = job.stage(options.output);
  const OpenScene scene = options.training.are_tables ? OpenScene() : open_scene(job, options.scene);
  const TrainingData data(job, scene, options.training, options.scene.bands);
  const std::vector<Spatial> filters = filters_to_try(options, data.origin().scene.bands.size());
  if (job.budget().is_limit) check_memory(job, data, options, filters);

  // Filters change the samples' values, but not which pixels they are.
  Spatial in_hand = filters[0];
  Samples samples = data.read(in_hand, job.warnings());
  const auto filter_by = [&](const Spatial& spatial) {
    if (std::exchange(in_hand, spatial) == spatial) return;
    Warnings repeated;
    samples = {};
    samples = data.read(spatial, repeated);
  };
  Validation validation(job, samples, options.validation, options.search);
  // One bar serves all the filters, whose shares of the work go by their numbers of features.
  const auto work_of = [&](const Spatial& spatial) { return static_cast<double>(data.size(spatial).features); };
  const double all = std::transform_reduce(filters.begin(), filters.end(), 0.0, std::plus(), work_of);
  const Progress progress = job.engine().begin_task("cross-validating");
  for (double done = 0; const Spatial& spatial : filters) {
    filter_by(spatial);
    validation.test(samples, options.grid.recipes(spatial, samples.size(), job.seed()),
                    [&](double share) { progress((done + share * work_of(spatial)) / all); });
    done += work_of(spatial);
  }
  std::vector<Trial> trials = validation.take_trials();
  std::ranges::stable_sort(trials, std::greater(), [&](const Trial& trial) {
    return (options.balanced ? trial.balanced : trial.overall).value;
  });

  filter_by(trials[0].recipe.spatial);
  TrainResult best{data.summary(), data.train(samples, trials[0].recipe), left_out_of(samples)};
  if (!staged.empty()) save_model(best.model, staged);
  best.seconds = job.seconds();
  return {std::move(best), std::move(trials), validation.folds(), validation.describe(), validation.device()};
}

}  // namespace

TuneResult tune(Engine& engine, const TuneOptions& options) {
  JobInputs inputs = options.scene.inputs();
  options.training.labels.add_to(inputs);
  return run_job(engine, "tune", options.job, inputs, [&](Job& job) { return find_best(job, options); });
}

}  // namespace geo::jobs
