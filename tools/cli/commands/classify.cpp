#include "geo/jobs/classify.hpp"
#include "command.hpp"
#include "geo/commands/summary/model.hpp"
#include "geo/report/accuracy_report.hpp"
#include "options/mapping.hpp"
#include "options/reports.hpp"

namespace landsift::commands::classify {
namespace {

const Option output = opt::output(Kind::raster_output, "The class map");
const Option& labels = opt::optional_labels;
const Option model_file = opt::model.optional();
const Option train_scene{.name = "train-scene",
                         .kind = Kind::raster,
                         .value_name = "FILE",
                         .help = "The scene that the labels belong to, if it is another; --mask does not apply to it",
                         .arity = Arity::many};

const Option reference = opt::reference.optional();
const Option reference_field{.name = "reference-field",
                             .kind = Kind::field,
                             .value_name = "NAME",
                             .help = "The field of the reference, if it is not that of --field"};
const Option reference_layer{.name = "reference-layer",
                             .kind = Kind::layer,
                             .value_name = "NAME",
                             .help = "The layer of the reference, if its file has several"};
const Option reference_where{.name = "reference-where",
                             .kind = Kind::text,
                             .value_name = "SQL",
                             .help = "The condition for the reference; beside --labels, --where is for those alone"};
const Option cross_validate{.name = "validate", .help = "Report the cross-validated accuracy, for want of a reference"};

void check_call(const Arguments& args) {
  if (args.given(labels) == args.given(model_file))
    throw geo::UsageError("give either --labels to train on, or a --model");
  Options of_training = opt::recipe + opt::sampling + Options{&train_scene, &cross_validate};
  std::erase_if(of_training, [](const Option* option) { return option->name == opt::balance.name; });
  if (args.given(model_file)) args.refuse(of_training, "belongs to training, and --model is trained already");
  if (args.given(reference)) args.refuse({&cross_validate}, "is for runs without --reference");
  if (!args.given(reference))
    args.refuse({&opt::area_adjusted, &reference_field, &reference_layer, &reference_where}, "needs --reference");
  if (!args.given(reference) && !args.given(labels))
    args.refuse({&opt::reclass}, "is for labels or a reference; landsift reclass changes the classes of a map");
  if (!args.given(reference) && !args.given(labels)) args.refuse({&opt::where}, "is for labels or a reference");
  if (!args.given(cross_validate)) args.refuse({&opt::folds, &opt::block}, "needs --validate");
  if (args.given(cross_validate))
    args.refuse(opt::map_cleaning, "is not part of what --validate tests; use --reference");
}

/// `--layer`, `--where` and `--label-crs` are for the training labels, if there are any.
jobs::LabelOptions reference_options(const Arguments& args) {
  jobs::LabelOptions options = label_options(args, args.texts(reference));
  if (args.given(labels)) options.layer = options.where = options.crs = "";
  if (args.given(reference_where)) options.where = args.text(reference_where);
  options.shares_reclass = args.given(labels);
  if (args.given(reference_layer)) options.layer = args.text(reference_layer);
  if (args.given(reference_field)) options.field = args.text(reference_field);
  return options;
}

jobs::ClassifyOptions classify_options(const Arguments& args) {
  check_call(args);
  jobs::ClassifyOptions options{.job = job_options(args),
                                .scene = scene_spec(args),
                                .model = args.text(model_file),
                                .legend = args.text(opt::legend),
                                .balance = args.given(opt::balance) ? args.text(opt::balance) : "",
                                .recipe = given_recipe(args),
                                .training_scene = args.texts(train_scene),
                                .map = map_options(args, args.text(output)),
                                .area_adjusted = args.given(opt::area_adjusted),
                                .reports = args.texts(opt::report)};
  if (args.given(labels)) options.training = training_options(args);
  if (args.given(reference)) options.reference = reference_options(args);
  if (args.given(cross_validate)) options.validation = validation_options(args);
  return options;
}

Summary run_classify(geo::Engine& engine, const Arguments& args) {
  const jobs::ClassifyResult result = jobs::classify(engine, classify_options(args));
  Summary summary = summarise_map(args.text(output), result.map, result.model, result.left_out);
  if (result.assessment) {
    summary.json["assessment"] = geo::report_json(result.assessment, summary.lists);
    summary.text += geo::report_text(*result.assessment) + '\n';
  }
  summary.json["seconds"] = {{"train", result.training_seconds}, {"setup", result.map.run.setup_seconds}};
  conclude_map(summary, "classify", args.text(output), result.map, result.seconds);
  return summary;
}

}  // namespace

Command command() {
  return {"classify", "Make a land-cover map of a scene, from training labels or a model",
          "landsift classify scene.tif --labels training.gpkg --field class -o map.tif",
          Options{&opt::scene, &output, &labels, &model_file, &train_scene} + opt::scene_reading +
              Options{&opt::window} + opt::label_reading + opt::sampling + opt::recipe + opt::map_cleaning +
              Options{&opt::search, &opt::confidence, &opt::probabilities, &opt::distance, &opt::preview, &opt::format,
                      &opt::creation, &reference, &reference_field, &reference_layer, &reference_where,
                      &opt::area_adjusted, &cross_validate, &opt::folds, &opt::block, &opt::report, &opt::title},
          run_classify};
}

}  // namespace landsift::commands::classify
