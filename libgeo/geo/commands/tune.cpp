#include <numeric>

#include "geo/catalogue/time_grid.hpp"
#include "geo/commands/parts.hpp"
#include "geo/commands/summary/tuning.hpp"
#include "geo/learn/validation/recipe_grid.hpp"
#include "geo/report/text_table.hpp"
#include "geo/search/choice.hpp"

namespace geo::commands {
namespace {

struct TuneCommand final : Command {
  SceneSpec scene;
  TrainingOptions training;
  std::string output;
  ValidationOptions validation;
  std::string optimise;
  RecipeGrid grid;
  std::vector<int> medians;                ///< with 0 for none; empty for the usual ones
  std::vector<std::vector<int>> contexts;  ///< empty for the usual ones
  std::optional<SearchKind> search;

  TuneCommand()
      : Command({"tune", "Classify", "Tune a model",
                 "Find the best recipe by spatial cross-validation, and save its model",
                 "landsift tune scene.tif --labels training.gpkg --field class -o best.model"}) {
    add_scene(options, scene);
    add_labels(options, training.labels);
    add_optional_output(output, Kind::file_output, "The best model, trained on all the samples");
    add_training(options, scene, training);
    options.begin_group("What to try");
    add_folds(options, validation.folds);
    add_block(options, validation.block);
    options.add("optimise", optimise, "Rank by overall accuracy, or by the mean of the classes' own")
        .among({"overall", "balanced"})
        .by_default("overall")
        .essential();
    Words names = method_names();
    std::ranges::replace(names, std::string("nn"), std::string("all"));
    options.add("method", grid.methods, "The methods to try").among(names).by_default("knn").essential().joins = true;
    for (const MethodOption* known : options_of(all_methods())) {
      Option& added = add_method_option(options, *known, grid.values);
      if (known->tuned_over.empty()) continue;
      added.explain(std::string(known->tuning_help)).takes(Arity::list).by_default(std::string(known->tuned_over));
      added.with_varying_default(known == &balance_option);
    }
    as_filter_window(options.add("denoise", Kind::integer, "The medians to try first"))
        .takes(Arity::list)
        .by_default("none,3");
    options
        .add("context", Kind::text,
             "Windows of context to try; may be given again. By default none and 5,15, and with all the methods "
             "3,7,15,31")
        .value("N,...|none")
        .takes(Arity::repeated)
        .essential();
    add_search(options, search);
    add_rules_of_samples(options);
  }

  bool is_balanced() const { return optimise == "balanced"; }

  void check() override {
    for (const std::string& side : options["denoise"].given)
      medians.push_back(static_cast<int>(parse_number(side).value_or(0)));
    for (const std::string& list : options["context"].given) {
      Options one;
      Spatial spatial;
      add_filters(one, spatial);
      one["context"].set({list});
      one.bind();
      contexts.push_back(make_spatial(0, spatial.context).context);
    }
  }

  Summary run(Job& job) const override;
};

/// With more, context makes so many features that it is tried only on request.
constexpr std::size_t most_bands_for_context = 32;
constexpr std::size_t most_bands_for_wide_context = 16;

/// The stated time is this many times the estimate, for slower machines and harder samples, and is in whole minutes.
constexpr double time_margin = 3;
/// So many threads are as quick as their number to this power.
constexpr double thread_efficiency = 0.75;

std::vector<Spatial> filters_to_try(const TuneCommand& call, std::size_t bands) {
  if (call.training.are_tables) return {Spatial()};
  std::vector<std::vector<int>> contexts = call.contexts;
  if (contexts.empty()) {
    contexts.emplace_back();
    if (bands <= most_bands_for_context) contexts.push_back({5, 15});
    if (bands <= most_bands_for_wide_context && call.grid.has_all()) contexts.push_back({3, 7, 15, 31});
  }
  std::vector<Spatial> all;
  for (const std::vector<int>& context : contexts) {
    const std::vector<int> usual = context.empty() ? std::vector{0, 3} : std::vector{0};
    for (const int median : call.medians.empty() ? usual : call.medians) {
      const Spatial spatial{median, context};
      if (std::ranges::count(all, spatial) == 0) all.push_back(spatial);
    }
  }
  return all;
}

/// The recipes of one method with one set of filters.
struct Round {
  std::vector<Recipe> recipes;
  double seconds;         ///< to test them, by estimate
  double seconds_to_fit;  ///< one of them to all the samples

  const Recipe& first() const { return recipes[0]; }
};

class TuneJob {
 public:
  TuneJob(Job& job, const TuneCommand& call)
      : job_(job),
        call_(call),
        grid_(call.grid),
        staged_(job.stage(call.output)),
        scene_(call.training.are_tables ? OpenScene() : open_labelled_scene(job, call.scene, call.training.labels)),
        data_(job, scene_, call.training, call.scene),
        filters_(filters_to_try(call, data_.origin().scene.bands.size())),
        in_hand_(filters_[0]) {
    grid_.has_periods = TimeGrid(data_.origin().scene.bands).periods > 0;
    if (call.is_balanced()) grid_.values.emplace("balance", "0,0.5,1");
  }

  Summary run() {
    if (job_.budget().is_limit) check_memory();
    samples_ = data_.read(in_hand_, job_.warnings());
    Validation validation(job_, samples_, call_.validation, call_.search);
    const std::vector<Round> rounds = plan(validation.folds().count);
    if (grid_.has_all()) state_time_limit(rounds);
    test(rounds, validation);
    std::vector<Trial> trials = validation.take_trials();
    std::ranges::stable_sort(trials, std::greater(), [&](const Trial& trial) {
      return (call_.is_balanced() ? trial.balanced : trial.overall).value;
    });

    read_for(trials[0].recipe);
    Summary summary{{{"output", path_or_null(call_.output)},
                     {"device", validation.device()},
                     {"optimise", call_.optimise},
                     {"folds", validation.folds().count}}};
    summarise_scene(summary, data_.summary());
    const Model best = data_.train(samples_, trials[0].recipe);
    if (!staged_.empty()) save_model(best, staged_, call_.output);

    summary.text += fmt::format("Tested:   in {}\n\n", validation.describe());
    summarise_trials(summary, trials);
    summarise_model(summary, best, left_out_of(samples_));
    summary.json["seconds"] = {{"total", job_.seconds()}};
    if (time_limit_) summary.json["seconds"]["limit"] = *time_limit_;
    const std::string command = command_for(best, call_.options);
    summary.json["command"] = command;
    summary.text += fmt::format("{} in {:.2f} s ({})\nThe winner is\n  {}\n",
                                call_.output.empty() ? "Done" : "Wrote " + call_.output, job_.seconds(),
                                validation.device(), command);
    return summary;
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
      data_.forecast_validation(memory, recipe, call_.validation);
    }
    memory.check();
  }

  /// Filters change the samples' values, but not which pixels they are.
  void read_for(const Recipe& recipe) {
    if (std::exchange(in_hand_, recipe.spatial) != recipe.spatial) {
      Warnings repeated;
      samples_ = {};
      samples_ = data_.read(recipe.spatial, repeated);
    }
    data_.add_surroundings(samples_, recipe);
  }

  std::vector<Round> plan(int folds) const {
    const double speed = std::pow(job_.engine().threads(), thread_efficiency);
    std::vector<Round> rounds;
    for (const Spatial& spatial : filters_) {
      ModelSize size = samples_.size();
      size.features = data_.size(spatial).features;
      const SearchKind search = choose_search(call_.search, size.samples, size.features);
      for (const std::string& method : grid_.method_names()) {
        const std::vector<Recipe> recipes = grid_.recipes(method, spatial, size, job_.seed());
        if (recipes.empty()) continue;
        rounds.push_back({recipes, cross_validation_seconds(recipes, size, folds, search) / speed,
                          method_of(recipes.back()).seconds_to_fit(recipes.back(), size) / speed});
      }
    }
    return rounds;
  }

  static double seconds_of(const std::vector<Round>& rounds) {
    return std::transform_reduce(rounds.begin(), rounds.end(), 0.0, std::plus(), std::mem_fn(&Round::seconds));
  }

  void state_time_limit(const std::vector<Round>& rounds) {
    // The samples are read again for each set of filters and for the winner, and the winner is fitted.
    const auto reading_of = [&](const Spatial& spatial) {
      return job_.seconds() * data_.size(spatial).features / samples_.features.columns;
    };
    const double reading = std::transform_reduce(filters_.begin(), filters_.end(), 0.0, std::plus(), reading_of);
    const double fitting = std::ranges::max(rounds, {}, &Round::seconds_to_fit).seconds_to_fit;
    closing_seconds_ = time_margin * (reading_of(filters_.back()) + fitting);
    time_limit_ = 60 * std::ceil((time_margin * (reading + seconds_of(rounds)) + closing_seconds_) / 60);
    std::size_t recipes = 0;
    for (const Round& round : rounds) recipes += round.recipes.size();
    if (Listener* listener = job_.engine().listener()) {
      listener->announced(fmt::format("Trying {} on {} within {}; with {} it takes less", counted(recipes, "recipe"),
                                      counted(samples_.features.rows, "sample"), duration_text(*time_limit_),
                                      option("max-samples")));
    }
  }

  void test(const std::vector<Round>& rounds, Validation& validation) {
    const Progress progress = job_.engine().begin_task("cross-validating").progress;
    const double all = seconds_of(rounds);
    std::size_t untried = 0;
    for (double done = 0; const Round& round : rounds) {
      const double start = std::exchange(done, done + round.seconds);
      if (start > 0 &&
          job_.seconds() + time_margin * round.seconds + closing_seconds_ > time_limit_.value_or(HUGE_VAL)) {
        untried += round.recipes.size();
        continue;
      }
      read_for(round.first());
      try {
        validation.test(samples_, round.recipes,
                        [&](double share) { progress((start + share * round.seconds) / all); });
      } catch (const InputError& refusal) {
        if (!grid_.has_all()) throw;
        job_.warnings().add("{} was not tried: {}", round.first().method, refusal.what());
      }
    }
    if (untried == 0) return;
    job_.warnings().add("{} not tried, to keep within {}; name the methods with {} to lift that limit",
                        counted(untried, "recipe was", "recipes were"), duration_text(*time_limit_), option("method"));
  }

  Job& job_;
  const TuneCommand& call_;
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

Summary TuneCommand::run(Job& job) const { return TuneJob(job, *this).run(); }

}  // namespace

std::unique_ptr<Command> make_tune() { return std::make_unique<TuneCommand>(); }

}  // namespace geo::commands
