#include "geo/jobs/tune.hpp"
#include "command.hpp"
#include "geo/commands/summary/model.hpp"
#include "geo/core/text.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/report/model_text.hpp"
#include "options/training.hpp"

namespace landsift::commands::tune {
namespace {

constexpr std::size_t printed_trials = 15;

Option values_to_try(Option option, const std::string& fallback, const std::string& help) {
  option = option.with_help(help);
  option.arity = Arity::list;
  option.fallback = fallback;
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
const Option contexts{
    .name = "context",
    .kind = Kind::text,
    .value_name = "N,...|none",
    .help =
        "Windows of context to try; may be given again. By default none and 5,15, and with all the methods 3,7,15,31",
    .arity = Arity::repeated};

jobs::TuneOptions tune_options(const Arguments& args) {
  jobs::TuneOptions options{.job = job_options(args),
                            .scene = scene_spec(args),
                            .training = labels_or_samples(args),
                            .validation = validation_options(args),
                            .grid = {args.texts(methods)},
                            .balanced = args.text(optimise) == "balanced",
                            .search = given_search(args),
                            .output = args.text(output)};
  for (const Option& option : of_methods) {
    if (args.given(option)) options.grid.values[option.name] = geo::join(args.texts(option), ",");
  }
  for (const std::string& median : args.given(medians) ? args.texts(medians) : std::vector<std::string>())
    options.medians.push_back(static_cast<int>(geo::parse_number(median).value_or(0)));
  for (const std::string& list : args.texts(contexts)) {
    Arguments one;
    one.set(opt::context, {list});
    options.contexts.push_back(geo::make_spatial(0, one.integers(opt::context)).context);
  }
  return options;
}

/// The table has the best trials, and the best of each method.
void summarise_trials(Summary& summary, const std::vector<geo::Trial>& trials) {
  geo::TextRows rows{{"rank", "recipe", "overall", "balanced"}};
  const auto spread = [](const geo::Score& score) { return geo::percent(geo::Estimate{score.value, score.deviation}); };
  std::map<std::string, int> seen;
  for (const geo::Trial& trial : trials) {
    Json entry = geo::recipe_json(trial.recipe);
    entry.update({{"overall_accuracy", trial.overall.value},
                  {"overall_accuracy_sd", trial.overall.deviation},
                  {"balanced_accuracy", trial.balanced.value},
                  {"balanced_accuracy_sd", trial.balanced.deviation}});
    summary.json["candidates"].push_back(entry);
    if (seen[trial.recipe.method]++ > 0 && rows.size() > printed_trials) continue;
    rows.push_back({std::to_string(summary.json["candidates"].size()), geo::describe_recipe(trial.recipe),
                    spread(trial.overall), spread(trial.balanced)});
  }
  summary.text += fmt::format("The best of {} recipes: accuracy ± standard deviation across the folds\n{}\n",
                              trials.size(), geo::align_columns(rows, 2));
}

/// As a POSIX shell takes it.
std::string quoted(const std::string& word) {
  const auto is_plain = [](unsigned char letter) { return std::isalnum(letter) || std::strchr("_-+.,/:=@%", letter); };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return text + "'";
}

/// The command that trains this model on the same inputs, and maps the scene if there is one.
std::string command_for(const geo::Model& model, const Arguments& args) {
  const bool has_scene = !args.given(opt::samples);
  std::vector<std::string> words{"landsift", has_scene ? "classify" : "train"};
  for (const std::string& file : args.texts(opt::scene)) words.push_back(file.starts_with('-') ? "./" + file : file);
  for (const Option* option : Options{&opt::labels, &opt::samples, &opt::group} + opt::scene_reading +
                                  opt::label_reading + opt::sampling + Options{&opt::seed}) {
    if (!args.given(*option)) continue;
    std::vector<std::string> values = args.texts(*option);
    if (option->arity == Arity::list) values = {geo::join(values, ",")};
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (index == 0 || option->arity == Arity::repeated) words.push_back(option->spelling());
      words.push_back(values[index]);
    }
  }
  std::ranges::move(geo::typed_recipe(model), std::back_inserter(words));
  words.insert(words.end(), {"-o", has_scene ? "map.tif" : "landcover.model"});
  for (std::string& word : words) word = quoted(geo::without_secrets(word));
  return geo::join(words, " ");
}

Summary run_tune(geo::Engine& engine, const Arguments& args) {
  const jobs::TuneResult result = jobs::tune(engine, tune_options(args));
  Summary summary{{{"output", args.given(output) ? Json(args.text(output)) : Json()},
                   {"device", result.device},
                   {"optimise", args.text(optimise)},
                   {"folds", result.folds}}};
  summarise_scene(summary, result.best.scene);
  summary.text += fmt::format("Tested:   in {}\n\n", result.split);
  summarise_trials(summary, result.trials);
  summarise_model(summary, result.best.model, result.best.left_out);
  summary.json["seconds"] = {{"total", result.best.seconds}};
  summary.text += fmt::format("{} in {:.2f} s ({})\n", args.given(output) ? "Wrote " + args.text(output) : "Done",
                              result.best.seconds, result.device);
  if (result.time_limit) summary.json["seconds"]["limit"] = *result.time_limit;
  const std::string command = command_for(result.best.model, args);
  summary.json["command"] = command;
  summary.text += fmt::format("The winner is\n  {}\n", command);
  return summary;
}

}  // namespace

Command command() {
  return {"tune", "Find the best recipe by spatial cross-validation, and save its model",
          "landsift tune scene.tif --labels training.gpkg --field class -o best.model",
          Options{&opt::scene, &opt::optional_labels, &output, &opt::samples, &opt::group} + opt::scene_reading +
              opt::label_reading + opt::sampling + Options{&opt::folds, &opt::block, &optimise, &methods} +
              addresses(of_methods) + Options{&medians, &contexts, &opt::search},
          run_tune};
}

}  // namespace landsift::commands::tune
