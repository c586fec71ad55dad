#include "geo/accuracy/report.hpp"
#include "geo/io/text_file.hpp"
#include "geo/learn/model_file.hpp"
#include "model_summary.hpp"
#include "training.hpp"

namespace landsift {
namespace {

constexpr std::size_t printed_trials = 15;

Option values_to_try(Option option, const std::string& fallback, const std::string& help) {
  option.arity = Arity::list;
  option.fallback = fallback;
  option.help = help;
  return option;
}

const Option output = opt::output(Kind::file_output, "The best model, trained on all the samples", false);
const Option method{
    .name = "method", .kind = Kind::choice, .help = "The methods to try", .fallback = "knn", .choices = {"knn", "all"}};
const Option optimise{.name = "optimise",
                      .kind = Kind::choice,
                      .help = "Rank by overall accuracy, or by the mean of the classes' own",
                      .fallback = "overall",
                      .choices = {"overall", "balanced"}};
const Option ks = values_to_try(opt::k, "1,3,5,9,15,21,31,51", "The values of k to try");
const Option metrics = values_to_try(opt::metric, "manhattan,euclidean", "The metrics to try");
const Option scales = values_to_try(opt::scale, "standard,none", "The scalings to try");
const Option weightings = values_to_try(opt::weights, "distance,uniform", "The weightings to try");

template <class Enum>
std::vector<Enum> values_of(const Arguments& args, const Option& option) {
  std::vector<Enum> values;
  for (const std::string& name : args.texts(option)) values.push_back(geo::enum_from<Enum>(name).value());
  return values;
}

std::vector<geo::Recipe> grid_of(const Arguments& args) {
  std::vector<geo::Recipe> grid;
  for (const double k : args.numbers(ks)) {
    for (const auto metric : values_of<geo::math::Metric>(args, metrics)) {
      for (const auto scale : values_of<geo::ScaleKind>(args, scales)) {
        for (const auto weights : values_of<geo::math::Weights>(args, weightings)) {
          const geo::Recipe recipe{static_cast<int>(k), metric, scale, weights};
          if (std::ranges::count(grid, recipe) == 0) grid.push_back(recipe);
        }
      }
    }
  }
  return grid;
}

void summarise_trials(Summary& summary, const std::vector<geo::Trial>& trials) {
  geo::TextRows rows{{"rank", "k", "metric", "scale", "weights", "overall", "balanced"}};
  const auto spread = [](const geo::Score& score) { return geo::percent(geo::Estimate{score.value, score.deviation}); };
  for (const geo::Trial& trial : trials) {
    Json entry = recipe_json(trial.recipe);
    entry.update({{"overall_accuracy", trial.overall.value},
                  {"overall_accuracy_sd", trial.overall.deviation},
                  {"balanced_accuracy", trial.balanced.value},
                  {"balanced_accuracy_sd", trial.balanced.deviation}});
    summary.json["candidates"].push_back(entry);
    if (rows.size() > printed_trials) continue;
    rows.push_back({std::to_string(rows.size()), std::to_string(trial.recipe.k), entry["metric"], entry["scale"],
                    entry["weights"], spread(trial.overall), spread(trial.balanced)});
  }
  summary.text += fmt::format("The best {} of {} recipes: accuracy ± standard deviation across the folds\n{}\n",
                              rows.size() - 1, trials.size(), geo::align_columns(rows, 5));
}

Summary tune(Context& context) {
  const Arguments& args = context.args();
  const std::string staged = args.given(output) ? context.stage(args.text(output)) : "";
  const OpenScene scene = open_scene(context, opt::scene);
  const geo::Samples samples = read_samples(context, scene);
  Validation validation = validate(context, samples, grid_of(args));
  const bool balanced = args.text(optimise) == "balanced";
  std::ranges::stable_sort(validation.trials, std::greater(),
                           [&](const geo::Trial& trial) { return (balanced ? trial.balanced : trial.overall).value; });
  const geo::Model model = geo::train(samples, scene.origin, validation.trials[0].recipe, context.warnings());
  if (!staged.empty()) geo::io::write_bytes(staged, geo::encode_model(model));

  Summary summary{{{"output", staged.empty() ? Json() : Json(args.text(output))},
                   {"device", device_name(validation.search.gpu)},
                   {"optimise", args.text(optimise)},
                   {"folds", validation.folds.count}}};
  summarise_bands(summary, *scene.raster);
  summary.text += fmt::format("Tested:   in {}\n\n", validation.describe());
  summarise_trials(summary, validation.trials);
  summarise_model(summary, model, model.legend, &samples, nullptr);
  summary.json["seconds"] = {{"total", context.seconds()}};
  summary.text += fmt::format("{} in {:.2f} s ({})\n", staged.empty() ? "Done" : "Wrote " + args.text(output),
                              context.seconds(), device_name(validation.search.gpu));
  return summary;
}

}  // namespace

Command tune_command() {
  return {"tune", "Find the best recipe by spatial cross-validation, and save its model",
          "landsift tune scene.tif --labels training.gpkg --field class -o best.model",
          Options{&opt::scene, &opt::labels, &output} + opt::scene_reading + opt::label_reading + opt::sampling +
              Options{&opt::folds, &opt::block, &optimise, &method, &ks, &metrics, &scales, &weightings, &opt::search},
          tune};
}

}  // namespace landsift
