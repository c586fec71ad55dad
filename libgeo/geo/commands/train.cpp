#include "geo/commands/parts.hpp"
#include "geo/jobs/training/chosen_recipe.hpp"
#include "geo/learn/checks/scene_watch.hpp"
#include "geo/report/model_text.hpp"

namespace geo::commands {
namespace {

struct TrainCommand final : Command {
  SceneSpec scene_spec;
  TrainingOptions training;
  std::string output;
  Recipe recipe;
  bool validates = false;
  ValidationOptions validation;
  Words report_paths;

  TrainCommand()
      : Command({"train", "Classify", "Train a model", "Save a model, to classify other scenes with",
                 "landsift train scene.tif --labels training.gpkg --field class -o landcover.model"}) {
    add_scene(options, scene_spec);
    add_labels(options, training.labels);
    add_output(output, Kind::file_output, "The model");
    add_training(options, scene_spec, training);
    add_recipe(options, recipe);
    as_filter_window(
        options.add("majority", Kind::integer, "Have the model's maps pass through a majority filter of this size"))
        .also([this](const Words& side) { recipe.majority = static_cast<int>(parse_number(side[0]).value_or(0)); });
    options.begin_group("Accuracy");
    options.add("validate", validates, "Report the cross-validated accuracy").essential();
    add_folds(options, validation.folds).needs({"validate"});
    add_block(options, validation.block).needs({"validate"});
    add_report(options, report_paths).needs({"validate"});
    add_rules_of_samples(options);
  }

  void check() override { recipe = settled(recipe); }
  Summary run(Job& job) const override;
};

Summary TrainCommand::run(Job& job) const {
  const std::string staged = job.stage(output);
  const Reports reports(job, report_paths);
  const OpenScene scene = training.are_tables ? OpenScene() : open_labelled_scene(job, scene_spec, training.labels);
  const TrainingData data(job, scene, training, scene_spec);
  MemoryForecast memory(job.budget());
  data.forecast(memory, recipe);
  if (validates) data.forecast_validation(memory, recipe, validation);
  memory.check();

  const auto [chosen, samples] = read_lesson(job, data, recipe);
  const RasterInfo& info = data.origin().scene;
  warn_of_fill(samples.features, info.bands.size(), "what is labelled in " + info.name, job.warnings());
  Summary summary{{{"output", output}}};
  summarise_scene(summary, data.summary());
  const Model model = data.train(samples, chosen);
  check_legend(job, training.labels.legend, model.legend);
  summarise_model(summary, model, left_out_of(samples));
  if (validates) {
    const auto assessment = std::make_shared<Assessment>(validate(job, samples, model, validation, {}));
    if (model.recipe.majority > 0) assessment->notes.emplace_back(untested_majority_note);
    reports.write(assessment, training_context("Accuracy of " + output, job, model, samples));
    summarise_assessment(summary, assessment);
  }
  save_model(model, staged, output);
  summary.end_with(output);
  return summary;
}

}  // namespace

std::unique_ptr<Command> make_train() { return std::make_unique<TrainCommand>(); }

}  // namespace geo::commands
