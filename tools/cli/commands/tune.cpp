#include "geo/core/text.hpp"
#include "geo/io/text_file.hpp"
#include "geo/learn/model_file.hpp"
#include "geo/learn/recipe_grid.hpp"
#include "geo/report/accuracy_report.hpp"
#include "model_summary.hpp"
#include "training.hpp"

namespace landsift {
namespace {

constexpr std::size_t printed_trials = 15;

/// With more, context makes so many features that it is tried only on request.
constexpr std::size_t most_bands_for_context = 32;

Option values_to_try(Option option, const std::string& fallback, const std::string& help) {
  option.arity = Arity::list;
  option.fallback = fallback;
  option.help = help;
  return option;
}

Option methods_to_try() {
  Option option = values_to_try(opt::method, "knn", "The methods to try");
  std::ranges::replace(option.choices, std::string("nn"), std::string("all"));
  return option;
}

const Option output = opt::output(Kind::file_output, "The best model, trained on all the samples", false);
const Option optimise{.name = "optimise",
                      .kind = Kind::choice,
                      .help = "Rank by overall accuracy, or by the mean of the classes' own",
                      .fallback = "overall",
                      .choices = {"overall", "balanced"}};
const Option methods = methods_to_try();
const std::vector<Option> of_methods = opt::from_methods([](const geo::MethodOption& own) {
  if (own.tuned_over.empty()) return opt::to_option(own);
  return values_to_try(opt::to_option(own), std::string(own.tuned_over), std::string(own.tuning_help));
});
const Option medians = values_to_try(opt::denoise, "none,3", "The medians to try first");
const Option contexts{.name = "context",
                      .kind = Kind::text,
                      .value_name = "N,...|none",
                      .help = "Windows of context to try; may be given again. By default none and 5,15",
                      .arity = Arity::repeated};

/// A median is tried together with context only on request.
std::vector<geo::Spatial> filters_to_try(const Arguments& args, std::size_t bands) {
  std::vector<std::string> lists = args.texts(contexts);
  if (lists.empty())
    lists =
        bands <= most_bands_for_context ? std::vector<std::string>{"none", "5,15"} : std::vector<std::string>{"none"};
  std::vector<geo::Spatial> all;
  for (const std::string& list : lists) {
    Arguments one;
    one.set(opt::context, {list});
    for (const std::string& median : args.texts(medians)) {
      const geo::Spatial spatial{static_cast<int>(geo::parse_number(median).value_or(0)), context_windows(one)};
      const bool both = spatial.denoise > 0 && !spatial.context.empty();
      if ((!both || args.given(medians)) && std::ranges::count(all, spatial) == 0) all.push_back(spatial);
    }
  }
  return all;
}

geo::RecipeGrid given_grid(const Arguments& args) {
  geo::RecipeGrid grid{args.texts(methods)};
  for (const Option& option : of_methods) {
    if (args.given(option)) grid.values[option.name] = args.texts(option);
  }
  return grid;
}

/// The table has the best trials, and the best of each method.
void summarise_trials(Summary& summary, const std::vector<geo::Trial>& trials) {
  geo::TextRows rows{{"rank", "recipe", "overall", "balanced"}};
  const auto spread = [](const geo::Score& score) { return geo::percent(geo::Estimate{score.value, score.deviation}); };
  std::map<std::string, int> seen;
  for (const geo::Trial& trial : trials) {
    Json entry = recipe_json(trial.recipe);
    entry.update({{"overall_accuracy", trial.overall.value},
                  {"overall_accuracy_sd", trial.overall.deviation},
                  {"balanced_accuracy", trial.balanced.value},
                  {"balanced_accuracy_sd", trial.balanced.deviation}});
    summary.json["candidates"].push_back(entry);
    if (seen[trial.recipe.method]++ > 0 && rows.size() > printed_trials) continue;
    rows.push_back({std::to_string(summary.json["candidates"].size()), describe_recipe(trial.recipe),
                    spread(trial.overall), spread(trial.balanced)});
  }
  summary.text += fmt::format("The best of {} recipes: accuracy ± standard deviation across the folds\n{}\n",
                              trials.size(), geo::align_columns(rows, 2));
}

Summary tune(Context& context) {
  const Arguments& args = context.args();
  const std::string staged = args.given(output) ? context.stage(args.text(output)) : "";
  const OpenScene scene = open_scene(context, opt::scene);
  const std::vector<geo::Spatial> filters = filters_to_try(args, scene.origin.positions.size());
  const auto labels = open_training_labels(context, scene);

  // Filters change the samples' values, but not which pixels they are.
  geo::Spatial in_hand = filters[0];
  geo::Samples samples = read_samples(context, scene, *labels, in_hand, context.warnings());
  const auto filter_by = [&](const geo::Spatial& spatial) {
    geo::Warnings repeated;
    if (std::exchange(in_hand, spatial) != spatial) samples = read_samples(context, scene, *labels, spatial, repeated);
  };
  Validation validation(context, samples);
  for (const geo::Spatial& spatial : filters) {
    filter_by(spatial);
    validation.test(context, samples, given_grid(args).recipes(spatial, context.seed()));
  }
  const bool balanced = args.text(optimise) == "balanced";
  std::ranges::stable_sort(validation.trials, std::greater(),
                           [&](const geo::Trial& trial) { return (balanced ? trial.balanced : trial.overall).value; });
  const geo::Recipe& best = validation.first().recipe;
  filter_by(best.spatial);
  const geo::Model model = geo::train(samples, scene.origin, best, context.warnings());
  if (!staged.empty()) write_model_file(model, staged);

  Summary summary{{{"output", staged.empty() ? Json() : Json(args.text(output))},
                   {"device", validation.backend->name()},
                   {"optimise", args.text(optimise)},
                   {"folds", validation.folds.count}}};
  summarise_bands(summary, *scene.raster);
  summary.text += fmt::format("Tested:   in {}\n\n", validation.describe());
  summarise_trials(summary, validation.trials);
  summarise_model(summary, model, model.legend, &samples, nullptr);
  summary.json["seconds"] = {{"total", context.seconds()}};
  summary.text += fmt::format("{} in {:.2f} s ({})\n", staged.empty() ? "Done" : "Wrote " + args.text(output),
                              context.seconds(), validation.backend->name());
  return summary;
}

}  // namespace

Command tune_command() {
  return {"tune", "Find the best recipe by spatial cross-validation, and save its model",
          "landsift tune scene.tif --labels training.gpkg --field class -o best.model",
          Options{&opt::scene, &opt::labels, &output} + opt::scene_reading + opt::label_reading + opt::sampling +
              Options{&opt::folds, &opt::block, &optimise, &methods} + addresses(of_methods) +
              Options{&medians, &contexts, &opt::search},
          tune};
}

}  // namespace landsift
