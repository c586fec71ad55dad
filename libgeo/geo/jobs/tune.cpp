#include "geo/jobs/tune.hpp"

#include <numeric>

#include "geo/report/text_table.hpp"
#include "geo/search/choice.hpp"

namespace geo::jobs {
namespace {

/// With more, context makes so many features that it is tried only on request.
constexpr std::size_t most_bands_for_context = 32;
constexpr std::size_t most_bands_for_wide_context = 16;

/// The stated time is this many times the estimate, for slower machines and harder samples, and is in whole minutes.
constexpr double time_margin = 3;
/// So many threads are as quick as their number to this power.
constexpr double thread_efficiency = 0.75;

std::vector<Spatial> filters_to_try(const TuneOptions& options, std::size_t bands) {
  if (options.training.are_tables) return {Spatial()};
  std::vector<std::vector<int>> contexts = options.contexts;
  if (contexts.empty()) {
    contexts.emplace_back();
    if (bands <= most_bands_for_context) contexts.push_back({5, 15});
    if (bands <= most_bands_for_wide_context && options.grid.has_all()) contexts.push_back({3, 7, 15, 31});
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

/// The recipes of one method with one set of filters.
struct Step {
  std::vector<Recipe> recipes;
  double seconds;         ///< to test them, by estimate
  double seconds_to_fit;  ///< one of them to all the samples

  const Recipe& first() const { return recipes[0]; }
};

class TuneJob {
 public:
  TuneJob(Job& job, const TuneOptions& options)
      : job_(job),
        options_(options),
        grid_(options.grid),
        staged_(job.stage(options.output)),
        scene_(options.training.are_tables ? OpenScene() : open_scene(job, options.scene)),
        data_(job, scene_, options.training, options.scene.bands),
        filters_(filters_to_try(options, data_.origin().scene.bands.size())),
        in_hand_(filters_[0]) {
    if (options.balanced) grid_.values.emplace("balance", "0,0.5,1");
  }

  TuneResult run() {
    if (job_.budget().is_limit) check_memory();
    samples_ = data_.read(in_hand_, job_.warnings());
    Validation validation(job_, samples_, options_.validation, options_.search);
    const std::vector<Step> steps = plan(validation.folds());
    if (grid_.has_all()) state_time_limit(steps);
    test(steps, validation);
    std::vector<Trial> trials = validation.take_trials();
    std::ranges::stable_sort(trials, std::greater(), [&](const Trial& trial) {
      return (options_.balanced ? trial.balanced : trial.overall).value;
    });

    filter_by(trials[0].recipe.spatial);
    TrainResult best{data_.summary(), data_.train(samples_, trials[0].recipe), left_out_of(samples_)};
    if (!staged_.empty()) save_model(best.model, staged_, options_.output);
    best.seconds = job_.seconds();
    return {std::move(best),       std::move(trials),   validation.folds(),
            validation.describe(), validation.device(), time_limit_};
  }

 private:
  void check_memory() const {
    std::vector<Recipe> recipes;
    for (const Spatial& spatial : filters_) {
      for (const std::string& method : grid_.method_names())
        std::ranges::move(grid_.recipes(method, spatial, data_.size(spatial), job_.seed()),
                          std::back_inserter(recipes));
    }
    // The trials and the folds stay while the samples are read again.
    MemoryForecast memory(job_.budget().holding(trial_bytes(data_.size({}), recipes.size())));
    for (const Recipe& recipe : recipes) {
      data_.forecast(memory, recipe);
      memory.add_stage({data_.decoder_bytes()},
                       cross_validation_bytes(recipe, data_.size(recipe.spatial), options_.validation.fold_count()));
    }
    memory.check();
  }

  /// Filters change the samples' values, but not which pixels they are.
  void filter_by(const Spatial& spatial) {
    if (std::exchange(in_hand_, spatial) == spatial) return;
    Warnings repeated;
    samples_ = {};
    samples_ = data_.read(spatial, repeated);
  }

  std::vector<Step> plan(int folds) const {
    const double speed = std::pow(job_.engine().threads(), thread_efficiency);
    std::vector<Step> steps;
    for (const Spatial& spatial : filters_) {
      const ModelSize size{samples_.features.rows, data_.size(spatial).features, samples_.classes().legend.size()};
      const SearchKind search = choose_search(options_.search, size.samples, size.features);
      for (const std::string& method : grid_.method_names()) {
        const std::vector<Recipe> recipes = grid_.recipes(method, spatial, size, job_.seed());
        if (recipes.empty()) continue;
        steps.push_back({recipes, cross_validation_seconds(recipes, size, folds, search) / speed,
                         method_of(recipes.back()).seconds_to_fit(recipes.back(), size) / speed});
      }
    }
    return steps;
  }

  static double seconds_of(const std::vector<Step>& steps) {
    return std::transform_reduce(steps.begin(), steps.end(), 0.0, std::plus(), std::mem_fn(&Step::seconds));
  }

  void state_time_limit(const std::vector<Step>& steps) {
    // The samples are read again for each set of filters and for the winner, and the winner is fitted.
    const auto reading_of = [&](const Spatial& spatial) {
      return job_.seconds() * data_.size(spatial).features / samples_.features.columns;
    };
    const double reading = std::transform_reduce(filters_.begin(), filters_.end(), 0.0, std::plus(), reading_of);
    const double fitting = std::ranges::max(steps, {}, &Step::seconds_to_fit).seconds_to_fit;
    closing_seconds_ = time_margin * (reading_of(filters_.back()) + fitting);
    time_limit_ = 60 * std::ceil((time_margin * (reading + seconds_of(steps)) + closing_seconds_) / 60);
    std::size_t recipes = 0;
    for (const Step& step : steps) recipes += step.recipes.size();
    if (Listener* listener = job_.engine().listener()) {
      listener->announced(fmt::format("Trying {} on {} within {}; with --max-samples it takes less",
                                      counted(recipes, "recipe"), counted(samples_.features.rows, "sample"),
                                      duration_text(*time_limit_)));
    }
  }

  void test(const std::vector<Step>& steps, Validation& validation) {
    const Progress progress = job_.engine().begin_task("cross-validating").progress;
    const double all = seconds_of(steps);
    std::size_t untried = 0;
    for (double done = 0; const Step& step : steps) {
      const double start = std::exchange(done, done + step.seconds);
      if (start > 0 &&
          job_.seconds() + time_margin * step.seconds + closing_seconds_ > time_limit_.value_or(HUGE_VAL)) {
        untried += step.recipes.size();
        continue;
      }
      filter_by(step.first().spatial);
      try {
        validation.test(samples_, step.recipes, [&](double share) { progress((start + share * step.seconds) / all); });
      } catch (const InputError& refusal) {
        if (!grid_.has_all()) throw;
        job_.warnings().add("{} was not tried: {}", step.first().method, refusal.what());
      }
    }
    if (untried == 0) return;
    job_.warnings().add("{} not tried, to keep within {}; name the methods with --method to lift that limit",
                        counted(untried, "recipe was", "recipes were"), duration_text(*time_limit_));
  }

  Job& job_;
  const TuneOptions& options_;
  RecipeGrid grid_;
  std::string staged_;
  OpenScene scene_;
  TrainingData data_;
  std::vector<Spatial> filters_;
  Spatial in_hand_;  // what `samples_` have been through
  Dataset samples_;
  std::optional<double> time_limit_;
  double closing_seconds_ = 0;  // kept free for the winner
};

}  // namespace

TuneResult tune(Engine& engine, const TuneOptions& options) {
  JobInputs inputs = options.scene.inputs();
  options.training.labels.add_to(inputs);
  return run_job(engine, "tune", options.job, inputs, [&](Job& job) { return TuneJob(job, options).run(); });
}

}  // namespace geo::jobs
