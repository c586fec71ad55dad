#include "geo/jobs/train.hpp"
#include "command.hpp"
#include "geo/commands/summary/model.hpp"
#include "geo/report/accuracy_report.hpp"
#include "options/reports.hpp"
#include "options/training.hpp"

namespace landsift::commands::train {
namespace {

const Option output = opt::output(Kind::file_output, "The model");
const Option cross_validate{.name = "validate", .help = "Report the cross-validated accuracy"};

Summary run_train(geo::Engine& engine, const Arguments& args) {
  const std::string path = args.text(output);
  if (!args.given(cross_validate)) args.refuse({&opt::folds, &opt::block, &opt::report}, "needs --validate");
  const jobs::TrainResult result =
      jobs::train(engine, {job_options(args), scene_spec(args), labels_or_samples(args), given_recipe(args), path,
                           args.given(cross_validate) ? std::optional(validation_options(args)) : std::nullopt,
                           args.texts(opt::report)});
  Summary summary{{{"output", path}}};
  summarise_scene(summary, result.scene);
  summarise_model(summary, result.model, result.left_out);
  if (result.assessment) {
    summary.json["assessment"] = geo::report_json(result.assessment, summary.lists);
    summary.text += geo::report_text(*result.assessment) + '\n';
  }
  summary.json["seconds"] = {{"total", result.seconds}};
  summary.text += fmt::format("Wrote {} in {:.2f} s\n", path, result.seconds);
  return summary;
}

}  // namespace

Command command() {
  return {"train", "Save a model, to classify other scenes with",
          "landsift train scene.tif --labels training.gpkg --field class -o landcover.model",
          Options{&opt::scene, &opt::optional_labels, &output, &opt::samples, &opt::group} + opt::scene_reading +
              opt::label_reading + opt::sampling + opt::recipe +
              Options{&cross_validate, &opt::folds, &opt::block, &opt::report, &opt::title},
          run_train};
}

}  // namespace landsift::commands::train
