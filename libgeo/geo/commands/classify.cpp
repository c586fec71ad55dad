#include "geo/commands/classify/classify.hpp"

#include "geo/learn/method_list.hpp"

namespace geo::commands {
namespace {

struct ClassifyCommand final : Command, ClassifyOptions {
  LabelOptions of_reference_alone;

  ClassifyCommand()
      : Command({"classify", "Classify", "Classify a scene or a series",
                 "Make a land-cover map of a scene, from training labels or a model",
                 "landsift classify scene.tif --labels training.gpkg --field class -o map.tif"}) {
    add_scene(options, scene);
    add_output(map.files.map, Kind::raster_output,
               fmt::format("The class map or, with {}, the parcels with their classes", option("parcels")));
    add_labels(options, training.labels);
    add_model(options, model);
    exclude_model(options
                      .add("train-scene", training_scene,
                           fmt::format("The scene that the labels belong to, if it is another; {} does not apply to it",
                                       option("mask")))
                      .is(Kind::raster)
                      .takes(Arity::many)
                      .read_as(InputRole::plain));
    add_scene_reading(options, scene);
    options.begin_group("Inputs and outputs");
    add_part(options, map);
    add_label_reading(options, training.labels);
    add_sampling(options, training);
    add_recipe(options, recipe);
    add_cleaning(options, map.cleaning);
    options["majority"].also([this](const Words& /*side*/) { recipe.majority = 0; });  // so the model has none
    options.begin_group("Further outputs");
    add_search(options, map.search);
    options.add("confidence", map.files.confidence, "Write the winning class's share of the vote, or its probability")
        .is(Kind::raster_output);
    options.add("probabilities", map.files.probabilities, "Write the same for each class, a band for each")
        .is(Kind::raster_output);
    add_further_outputs(options, map.files);
    exclude_model(
        options.add("save-model", saved_model, "Write the model, to classify other scenes with").is(Kind::file_output));
    add_format(options, map.files.format);
    add_accuracy();
    add_parcels();

    options.need_one_of({"labels", "model"},
                        fmt::format("give either {} to train on, or a {}", option("labels"), option("model")));
    for (Option* known : options.in_groups({"Method", "Sampling"})) {
      const bool serves_reference = known->name == "label-dates" || known->name == "label-year";
      if (known->name != "balance" && !serves_reference) exclude_model(*known);
    }
    for (Option* known : options.in_groups({"Cleaning the map"})) {
      if (known->name == "majority") continue;
      known->excludes("validate",
                      fmt::format("is not part of what {} tests; use {}", option("validate"), option("reference")));
    }
    options["reclass"].needs({"labels", "reference"},
                             "is for labels or a reference; landsift reclass changes the classes of a map");
    for (const char* name : {"where", "background"})
      options[name].needs({"labels", "reference"}, "is for labels or a reference");
  }

  void add_accuracy() {
    options.begin_group("Accuracy");
    add_reference(options, of_reference_alone.paths);
    options
        .add("reference-field", of_reference_alone.field,
             fmt::format("The field of the reference, if it is not that of {}", option("field")))
        .is(Kind::field)
        .needs({"reference"});
    options.add("reference-layer", of_reference_alone.layer, "The layer of the reference, if its file has several")
        .is(Kind::layer)
        .needs({"reference"});
    options
        .add("reference-where", of_reference_alone.where,
             fmt::format("The condition for the reference; beside {}, {} is for those alone", option("labels"),
                         option("where")))
        .value("SQL")
        .needs({"reference"});
    add_area_adjusted(options, area_adjusted).needs({"reference"});
    exclude_model(options.add("validate", validates, "Report the cross-validated accuracy, for want of a reference"));
    options["validate"].excludes("reference", fmt::format("is for runs without {}", option("reference")));
    exclude_model(
        options
            .add("held-out", holds_out,
                 "Map each labelled feature or block by a model that has not seen it, to check or improve an old map")
            .excludes("train-scene", "is for the scene that the labels belong to"));
    const Words users_of_folds{"validate", "held-out", "parcels"};
    add_folds(options, validation.folds)
        .explain("Folds of the labels; by default 5, or 10 for under 10,000 parcels")
        .needs(users_of_folds);
    add_block(options, validation.block).needs(users_of_folds);
    add_group(options, training).needs(users_of_folds);
    add_report(options, reports);
  }

  void add_parcels() {
    options["method"].with_varying_default();
    options.begin_group("Parcels");
    options
        .add("parcels", parcels,
             "Polygons to classify as wholes, by default with random-forest; one that is also a label is checked by a "
             "model that has not seen it")
        .is(Kind::raster_or_vector)
        .essential();
    options.add("parcels-layer", parcels_layer, "The layer of the parcels, if their file has several")
        .is(Kind::layer)
        .needs({"parcels"});
    for (const char* name : {"train-scene", "window", "extent", "majority", "confidence", "probabilities", "distance",
                             "preview", "format", "co", "reference", "block", "background"})
      options[name].excludes("parcels", fmt::format("is for a map of pixels, and not for {}", option("parcels")));
  }

  void check_parcels() {
    recipe.is_of_parcels = true;
    const auto is_of_forest = [](const auto& given) {
      return methods::random_forest().find_option(given.first) != nullptr;
    };
    if (!options.is_given("method") && std::ranges::all_of(recipe.options, is_of_forest))
      recipe.method = methods::random_forest().about.name;
    if (parcels_layer.empty() && training.labels.paths == Words{parcels}) parcels_layer = training.labels.layer;
    if (!reports.empty() && !validates)
      throw UsageError("with {}, {} needs {}", option("parcels"), option("report"), option("validate"));
  }

  void check() override {
    if (!parcels.empty()) check_parcels();
    if (trains()) recipe = settled(recipe);
    if (of_reference_alone.paths.empty()) return;
    // The options for labels serve the reference too, but for those that choose among the training labels.
    reference = training.labels;
    reference->paths = of_reference_alone.paths;
    if (reference->date_fields != Words{"none"}) reference->date_fields.clear();
    reference->shares_reclass = reference->shares_background = trains();
    if (trains()) reference->layer = reference->where = reference->crs = "";
    for (const auto member : {&LabelOptions::field, &LabelOptions::layer, &LabelOptions::where}) {
      if (!(of_reference_alone.*member).empty()) (*reference).*member = of_reference_alone.*member;
    }
  }

  Summary run(Job& job) const override {
    return parcels.empty() ? classify_pixels(job, *this) : classify_by_parcel(job, *this);
  }
};

}  // namespace

std::unique_ptr<Command> make_classify() { return std::make_unique<ClassifyCommand>(); }

}  // namespace geo::commands
