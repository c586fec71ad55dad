#include <ostream>

#include "geo/commands/parts.hpp"
#include "geo/jobs/training/chosen_recipe.hpp"
#include "geo/learn/checks/scene_watch.hpp"
#include "geo/report/estimate_report.hpp"
#include "geo/search/choice.hpp"

namespace geo::commands {
namespace {

struct EstimateCommand final : Command {
  SceneSpec scene_spec;
  MapOptions map;
  TrainingOptions plots;
  std::string model_path;
  Recipe recipe;
  std::string saved_model;
  bool validates = false;
  ValidationOptions validation;
  Words report_paths;

  EstimateCommand()
      : Command({"estimate", "Classify", "Estimate quantities from plots",
                 "Map quantities that were measured at plots, such as timber volume",
                 "landsift estimate scene.tif --labels plots.gpkg --field volume,height --validate -o estimates.tif"}) {
    add_scene(options, scene_spec);
    add_optional_output(map.files.map, Kind::raster_output, "The estimates, a Float32 band for each field");
    add_labels(options, plots.labels)
        .explain("The plots: points, or polygons whose pixels are averaged; files that are given in turn are pooled");
    add_samples(options, plots);
    options["samples"].explain(
        "In place of labels: tables with a row for each plot, and a column for each band and field");
    add_model(options, model_path).explain(fmt::format("A model from {}", option("save-model")));
    add_scene_reading(options, scene_spec);
    add_plot_reading();
    add_method();
    add_validation();
    options.begin_group("Further outputs");
    add_part(options, map);
    add_encoding(options);
    add_search(options, map.search);
    options
        .add("deviation", map.files.deviations,
             "Write the weighted standard deviation of the neighbours' values, or that of the forest's trees")
        .is(Kind::raster_output);
    add_format(options, map.files.format);

    options.need_one_of({"labels", "samples", "model"},
                        fmt::format("give one of {}, {} and {}", option("labels"), option("samples"), option("model")));
    for (Option* known : options.in_groups({"Plots", "Method", "Errors"})) exclude_model(*known);
    for (const char* name : {"denoise", "context", "block", "label-dates", "label-year"})
      exclude_samples(options[name]);
    for (const char* name : {"deviation", "model", "window", "extent", "format", "co"})
      options[name].needs({"output"}, fmt::format("needs {}, for the estimates", option("o")));
    for (const char* name : {"scene", "list"})
      options[name].needs({"output", "labels", "model"}, fmt::format("needs {}, for its estimates", option("o")));
  }

  void add_plot_reading() {
    LabelOptions& labels = plots.labels;
    options.begin_group("Plots");
    options.add("field", labels.quantities, "The fields that hold the measurements").is(Kind::field).essential();
    add_layer(options, labels.layer);
    add_where(options, labels);
    add_label_dates(options, labels);
    add_xy(options, labels);
    options.add("label-nodata", labels.nodata, "A value that means not measured, such as -9999");
    add_label_crs(options, labels);
  }

  void add_method() {
    std::vector<const Method*> able = all_methods();
    std::erase_if(able, [](const Method* known) { return !known->about.quantities; });
    Words names;
    for (const Method* known : able) names.push_back(known->about.name);
    names.emplace_back(auto_word);
    options.begin_group("Method");
    options.add("method", recipe.method, "How to estimate; knn is the mean of the k nearest plots")
        .among(names)
        .by_default("knn")
        .essential();
    for (const MethodOption* known : options_of(able)) {
      if (known != &balance_option) add_method_option(options, *known, recipe.options);
    }
    options["scale"].among({"standard", "none"}).help =
        "Standardise each band by the plots' mean and standard deviation, or leave it";
    add_filters(options, recipe.spatial);
    options.add("save-model", saved_model, "Write the model, to estimate other scenes with")
        .is(Kind::file_output)
        .essential();
  }

  void add_validation() {
    options.begin_group("Errors");
    options.add("validate", validates, "Report the errors, on plots that were left out").essential();
    add_folds(options, validation.folds)
        .explain("Validate in so many folds; by default knn leaves out each plot, and the others take 5")
        .needs({"validate", "report"});
    add_block(options, validation.block)
        .explain("Leave out the plots of each square of this side together")
        .needs({"validate", "report"});
    add_group(options, plots);
    add_report(options, report_paths)
        .explain("Validate, and write a page as .html, or each plot's estimates as .csv; may be given again");
  }

  bool makes_map() const { return !map.files.map.empty(); }

  void check() override {
    if (!model_path.empty()) return;
    if (plots.labels.quantities.empty())
      throw UsageError("say with {} which fields hold the measurements, as in {}", option("field"),
                       option("field", "volume,height"));
    if (!report_paths.empty()) validates = true;
    if (!validates && !makes_map() && saved_model.empty()) {
      if (!plots.are_tables)
        throw UsageError("give {}, {} or {}", option("o"), option("validate"), option("save-model"));
      validates = true;
    }
    recipe = settled(recipe);
    map.rules().check(recipe, true);
  }

  Summary run(Job& job) const override;
};

/// What training leaves for the rest of the job.
struct Trained {
  Model model;
  std::shared_ptr<const EstimateValidation> validation;  ///< may be null
  MapSummary so_far;                                     ///< the scene, and where the validation ran
};

/// `scene` is empty if the plots are tables.
Trained train_on_plots(Job& job, const EstimateCommand& call, const OpenScene& scene, const MapOutputs& outputs) {
  TrainingData data(job, scene, call.plots, call.scene_spec);
  if (call.makes_map()) data.expect_map();
  MemoryForecast memory(job.budget());
  data.forecast(memory, call.recipe);
  if (call.validates) data.forecast_validation(memory, call.recipe, call.validation);
  if (call.makes_map() && scene.raster)
    forecast_mapping(memory, job, {call.recipe, data.size(call.recipe.spatial)}, scene.info(), call.map, outputs);
  memory.check();

  const auto [recipe, plots] = read_lesson(job, data, call.recipe);
  Trained trained{data.train(plots, recipe)};
  if (!call.makes_map()) trained.so_far.scene = data.summary();
  if (!call.validates) return trained;
  trained.validation = std::make_shared<const EstimateValidation>(
      validate_estimates(job, plots, trained.model, call.validation, call.map.search));
  trained.so_far.run.device = trained.validation->device;
  if (method_of(trained.model.recipe).about.searches)
    trained.so_far.run.search = choose_search(call.map.search, plots.features.rows, trained.model.size().features);
  return trained;
}

Trained load_regressor(const EstimateCommand& call) {
  Model model = load_model(call.model_path);
  if (model.quantities.empty())
    throw UsageError("{} is a model of classes; give it to landsift classify", call.model_path);
  call.map.rules().check(model.recipe, true);
  return {std::move(model)};
}

Summary EstimateCommand::run(Job& job) const {
  MapOutputs outputs(job, map.files, true);
  const std::string staged_model = job.stage(saved_model);
  const ReportFiles reports(job, report_paths, {".html", ".csv"});
  const bool shows_map = makes_map() && reports.has(".html");
  if (shows_map) outputs.keep_figure();

  const bool has_labels = options.is_given("labels");
  OpenScene scene = has_labels ? open_labelled_scene(job, scene_spec, plots.labels) : OpenScene();
  const Trained trained = model_path.empty() ? train_on_plots(job, *this, scene, outputs) : load_regressor(*this);
  const Model& model = trained.model;
  MapSummary mapped = trained.so_far;
  if (makes_map()) {
    SceneSpec spec = scene_spec;
    if (plots.are_tables) spec.bands.clear();  // they chose the tables' columns
    if (!has_labels) scene = open_scene_for(job, spec, model, plots.are_tables ? "the table" : model_path);
    const bool is_training_scene = has_labels && turn_to_mapped_season(job, scene, model);
    Mapper mapper(model);
    mapped = map_scene(job, mapper, {scene, map, outputs, is_training_scene});
  }

  Summary summary = summarise_map(map.files.map, mapped, model, std::nullopt);
  if (const auto& tested = trained.validation) {
    const ReportContext about{reports.frame("Estimates of " + join(model.quantities), settings_with(job, model)),
                              shows_map ? outputs.figure() : MapFigure()};
    reports.write(".csv", [&](std::ostream& file) { write_csv(*tested, file); });
    reports.write(".html", [&](std::ostream& file) { file << report_html(*tested, about); });
    summary.json.update(report_json(tested, summary.lists));
    summary.text += report_text(*tested);
  }
  if (!saved_model.empty()) {
    save_model(model, staged_model, saved_model);
    summary.text += fmt::format("Saved {}\n", saved_model);
  }
  return summary;
}

}  // namespace

std::unique_ptr<Command> make_estimate() { return std::make_unique<EstimateCommand>(); }

}  // namespace geo::commands
