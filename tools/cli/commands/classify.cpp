
#include "geo/core/text.hpp"
#include "geo/learn/band_match.hpp"
#include "mapping.hpp"
#include "model_summary.hpp"
#include "reports.hpp"
#include "training.hpp"

namespace landsift {
namespace {

const Option output = opt::output(Kind::raster_output, "The class map");
const Option labels = opt::labels.optional();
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
const Option cross_validate{.name = "validate", .help = "Report the cross-validated accuracy, for want of a reference"};

/// A model and the scene that it is applied to.
struct Subject {
  geo::Model model;
  OpenScene scene;
  std::optional<geo::Samples> samples;  // if it was trained in this run
  geo::Signatures signatures;
};

void check_call(const Arguments& args) {
  if (args.given(labels) == args.given(model_file))
    throw geo::UsageError("give either --labels to train on, or a --model");
  if (args.given(model_file))
    args.refuse(opt::recipe + opt::sampling + Options{&train_scene, &cross_validate},
                "belongs to training, and --model is trained already");
  if (args.given(reference)) args.refuse({&cross_validate}, "is for runs without --reference");
  if (!args.given(reference))
    args.refuse({&opt::area_adjusted, &reference_field, &reference_layer}, "needs --reference");
  if (!args.given(cross_validate)) args.refuse({&opt::folds, &opt::block}, "needs --validate");
  if (!args.given(reference) && !args.given(cross_validate))
    args.refuse({&opt::report}, "needs --reference or --validate");
  if (args.given(cross_validate))
    args.refuse(opt::map_cleaning, "is not part of what --validate tests; use --reference");
}

/// Starts the GPU, if a scene of this size will want it with a model of the usual size.
void anticipate(Context& context, const geo::Recipe& recipe, const geo::RasterInfo& scene) {
  const JobSize usual{10'000, static_cast<int>(recipe.spatial.bands_after(scene.bands).size()), 10,
                      region_of(context.args(), scene).pixels()};
  context.devices().anticipate(core_seconds(recipe, geo::SearchKind::packets, usual));
}

Subject prepare(Context& context) {
  const Arguments& args = context.args();
  Subject subject;
  if (args.given(model_file)) {
    subject.model = given_model(context);
  } else {
    const geo::Recipe recipe = given_recipe(context);
    check_outputs_of(geo::method_of(recipe), args);
    const bool elsewhere = args.given(train_scene);
    subject.scene = open_scene(context, elsewhere ? train_scene : opt::scene, !elsewhere);
    anticipate(context, recipe,
               elsewhere ? open_stack(context, opt::scene).first_raster() : subject.scene.raster->info());
    Trained trained = train_model(context, subject.scene);
    if (args.given(opt::report))
      subject.signatures = geo::signatures_of(trained.samples, subject.scene.raster->info().bands);
    subject.samples = std::move(trained.samples);
    subject.model = std::move(trained.model);
    if (!elsewhere) return subject;
  }
  subject.scene = open_scene_for(context, open_stack(context, opt::scene), subject.model);
  return subject;
}

std::unique_ptr<geo::Labels> open_reference(Context& context, const geo::RasterInfo& scene, const geo::Window& region) {
  const Arguments& args = context.args();
  if (!args.given(reference)) return nullptr;
  geo::io::LabelSpec spec = label_spec(context, args.text(reference));
  if (args.given(labels)) spec.file = {spec.file.path};
  if (args.given(reference_layer)) spec.file.layer = args.text(reference_layer);
  if (args.given(reference_field)) spec.field = args.text(reference_field);
  spec.as_reference = true;
  return geo::io::open_labels(spec, {.name = scene.name, .grid = scene.grid.crop(region), .block = scene.block},
                              context.warnings());
}

geo::Assessment assess_by_folds(Context& context, const geo::Samples& samples, const geo::Model& model) {
  Validation validation(context, samples);
  validation.test(context, samples, {model.recipe});
  const geo::Trial& trial = validation.first();
  geo::Assessment assessment(geo::Classification{&model}.map_legend(), trial.counts, "sample");
  assessment.notes.insert(
      assessment.notes.begin(),
      fmt::format(
          "Cross-validated in {}. From fold to fold, the overall accuracy has a standard deviation of {:.1f} points.",
          validation.describe(), 100 * trial.overall.deviation));
  return assessment;
}

Summary classify(Context& context) {
  const Arguments& args = context.args();
  check_call(args);
  MapOutputs outputs(context, args.text(output));
  const Reports reports(context, args.texts(opt::report));

  const Subject subject = prepare(context);
  const geo::Model& model = subject.model;
  const geo::RasterInfo& scene = subject.scene.raster->info();
  const geo::Window region = region_of(args, scene);
  const auto truth = open_reference(context, scene, region);
  std::optional<geo::Assessment> assessment;
  if (args.given(cross_validate) && subject.samples) assessment = assess_by_folds(context, *subject.samples, model);
  const double training_seconds = context.seconds();

  const Classifier classifier(context, model, scene.bands, region.pixels());
  const double setup_seconds = context.seconds() - training_seconds;

  const geo::RangeWatch watched(*subject.scene.raster, region, model);
  const geo::StageSeconds stages =
      make_map(context, classifier, watched, region, outputs, assessment && reports.want_pictures());
  const geo::Census& census = outputs.census();
  if (args.given(model_file) || args.given(train_scene)) watched.report(context.warnings());

  if (truth) {
    assessment = assess_map(context, outputs.staged_map(),
                            *geo::io::open_map(outputs.staged_map(), {}, context.warnings()), *truth, reports);
  } else if (assessment && reports.want_pictures()) {
    assessment->census = census;
    assessment->map_legend = classifier.job.map_legend();
    assessment->map_picture = outputs.picture();
  }

  Summary summary = summarise_map(args.text(output), classifier, *subject.scene.raster,
                                  subject.samples ? &*subject.samples : nullptr, census);
  if (assessment) {
    const auto shared = std::make_shared<geo::Assessment>(std::move(*assessment));
    reports.write(shared, {.title = "Accuracy of " + args.text(output),
                           .settings = settings_with(context, model),
                           .signatures = subject.signatures,
                           .out_of_bag = model.out_of_bag,
                           .importances = importances_of(model)});
    summary.json["assessment"] = geo::report_json(shared, summary.lists);
    summary.text += geo::report_text(*shared) + '\n';
  }
  summary.json["seconds"] = {{"train", training_seconds}, {"setup", setup_seconds}};
  conclude(summary, stages, "classify", context.seconds(), geo::counted(census.pixels(), "pixel"));
  return summary;
}

}  // namespace

Command classify_command() {
  return {"classify", "Make a land-cover map of a scene, from training labels or a model",
          "landsift classify scene.tif --labels training.gpkg --field class -o map.tif",
          Options{&opt::scene, &output, &labels, &model_file, &train_scene} + opt::scene_reading +
              Options{&opt::window} + opt::label_reading + opt::sampling + opt::recipe + opt::map_cleaning +
              Options{&opt::search, &opt::confidence, &opt::probabilities, &opt::distance, &opt::preview, &opt::format,
                      &opt::creation, &reference, &reference_field, &reference_layer, &opt::area_adjusted,
                      &cross_validate, &opt::folds, &opt::block, &opt::report},
          classify};
}

}  // namespace landsift
