#include "geo/jobs/estimate.hpp"
#include "command.hpp"
#include "geo/commands/summary/model.hpp"
#include "options/mapping.hpp"
#include "options/reports.hpp"

namespace landsift::commands::estimate {
namespace {

const Option output = opt::output(Kind::raster_output, "The estimates, a Float32 band for each field", false);
const Option plots = opt::optional_labels.with_help(
    "The plots: points, or polygons whose pixels are averaged; files that are given in turn are pooled");
const Option samples =
    opt::samples.with_help("In place of labels: tables with a row for each plot, and a column for each band and field");
const Option group =
    opt::group.with_help("The column of --samples whose rows are left out together; by default group, if there is one");
const Option model_file = opt::model.optional().with_help("A model from --save-model");
const Option fields{.name = "field",
                    .kind = Kind::field,
                    .value_name = "NAME",
                    .help = "The fields that hold the measurements",
                    .arity = Arity::list};
const Option missing{.name = "label-nodata",
                     .kind = Kind::number,
                     .value_name = "V",
                     .help = "A value that means not measured, such as -9999"};
const Option deviation{
    .name = "deviation",
    .kind = Kind::raster_output,
    .value_name = "FILE",
    .help = "Write the weighted standard deviation of the neighbours' values, or that of the forest's trees"};
const Option save_model{.name = "save-model",
                        .kind = Kind::file_output,
                        .value_name = "FILE",
                        .help = "Write the model, to estimate other scenes with"};
const Option validate{.name = "validate", .help = "Report the errors, on plots that were left out"};
const Option block = opt::block.with_help("Leave out the plots of each square of this side together");
const Option report =
    opt::report.with_help("Validate, and write a page as .html, or each plot's estimates as .csv; may be given again");

const Option method{.name = "method",
                    .kind = Kind::choice,
                    .help = "How to estimate; knn is the mean of the k nearest plots",
                    .fallback = "knn",
                    .choices = {"knn", "random-forest", "mlp", "boosting"}};
const Option folds =
    opt::folds.with_help("Validate in so many folds; by default knn leaves out each plot, and the others take 5");

/// Those that do not need classes.
const std::vector<Option> of_methods = [] {
  std::vector<const geo::Method*> able = geo::all_methods();
  std::erase_if(able, [](const geo::Method* known) { return !known->about.quantities; });
  std::vector<Option> options;
  for (const geo::MethodOption* own : geo::options_of(able)) {
    if (own == &geo::balance_option) continue;
    Option& option = options.emplace_back(opt::to_option(*own));
    if (own != &geo::scale_option) continue;
    std::erase(option.choices, "lda");
    option.help = "Standardise each band by the plots' mean and standard deviation, or leave it";
  }
  return options;
}();

const Options training =
    Options{&fields, &opt::layer, &opt::where, &opt::label_dates, &opt::xy, &missing, &opt::label_crs, &method} +
    addresses(of_methods) +
    Options{&opt::denoise, &opt::context, &save_model, &validate, &folds, &block, &group, &report, &opt::title};

void check_call(const Arguments& args) {
  if (args.given(plots) + args.given(samples) + args.given(model_file) != 1)
    throw geo::UsageError("give one of --labels, --samples and --model");
  if (args.given(model_file)) {
    args.refuse(training, "belongs to training, and --model is trained already");
  } else if (!args.given(fields)) {
    throw geo::UsageError("say with --field which fields hold the measurements, as in --field volume,height");
  }
  if (args.given(plots)) args.refuse({&group}, "is for --samples; with --labels, give --block");
  if (args.given(samples))
    args.refuse({&opt::denoise, &opt::context, &block, &opt::label_dates},
                "has no meaning with --samples, whose rows hold their own bands");
  if (!args.given(validate) && !args.given(report)) args.refuse({&block, &folds}, "needs --validate");
  if (args.given(output)) return;
  args.refuse({&deviation, &model_file, &opt::window, &opt::format, &opt::creation}, "needs -o, for the estimates");
  if (args.given(samples)) args.refuse({&opt::scene, &opt::list}, "needs -o, for its estimates");
  if (args.given(plots) && !args.given(validate) && !args.given(report) && !args.given(save_model))
    throw geo::UsageError("give -o, --validate or --save-model");
}

jobs::EstimateOptions estimate_options(const Arguments& args) {
  check_call(args);
  jobs::EstimateOptions options{.job = job_options(args),
                                .scene = scene_spec(args),
                                .model = args.text(model_file),
                                .recipe = given_recipe(args),
                                .saved_model = args.text(save_model),
                                .map = map_options(args, args.text(output)),
                                .reports = args.texts(report)};
  options.map.files.deviations = args.text(deviation);
  if (args.given(validate) || args.given(report) || !(args.given(output) || args.given(save_model)))
    options.validation = {args.number<int>(folds), args.number<int>(block)};

  if (args.given(model_file)) return options;
  options.plots = {.labels = label_options(args, args.texts(args.given(plots) ? plots : samples)),
                   .are_tables = args.given(samples),
                   .group = args.text(group)};
  options.plots->labels.quantities = args.texts(fields);
  options.plots->labels.date_fields = geo::split(args.text(opt::label_dates), ",");
  return options;
}

Summary run_estimate(geo::Engine& engine, const Arguments& args) {
  const jobs::EstimateResult result = jobs::estimate(engine, estimate_options(args));
  Summary summary = summarise_map(args.text(output), result.map, result.model, std::nullopt);
  if (!args.given(output)) summary.json["output"] = nullptr;

  if (result.validation) {
    summary.json["validation"] = geo::validation_json(*result.validation);
    summary.text += geo::validation_text(*result.validation);
  }
  if (args.given(save_model)) summary.text += fmt::format("Saved {}\n", args.text(save_model));
  summary.json["seconds"] = {{"total", result.seconds}};
  if (args.given(output)) conclude_map(summary, "estimate", args.text(output), result.map, result.seconds);

  return summary;
}

}  // namespace

Command command() {
  return {"estimate", "Map quantities that were measured at plots, such as timber volume",
          "landsift estimate scene.tif --labels plots.gpkg --field volume,height --validate -o estimates.tif",
          Options{&opt::scene, &output, &plots, &samples, &model_file} + opt::scene_reading + training +
              Options{&opt::window, &opt::encoding, &opt::search, &deviation, &opt::format, &opt::creation},
          run_estimate};
}

}  // namespace landsift::commands::estimate
