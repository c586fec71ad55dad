#include "geo/cpu/classify.hpp"

#include "cuda/gpu.hpp"
#include "geo/core/text.hpp"
#include "geo/learn/band_match.hpp"
#include "map_outputs.hpp"
#include "model_summary.hpp"
#include "reports.hpp"
#include "training.hpp"

namespace landsift {
namespace {

const Option output = opt::output(Kind::raster_output, "The class map");
const Option labels = opt::labels.optional();
const Option model_file{.name = "model",
                        .kind = Kind::file,
                        .value_name = "FILE",
                        .help = "A model from train or tune, in place of --labels"};
const Option train_scene{.name = "train-scene",
                         .kind = Kind::raster,
                         .value_name = "FILE",
                         .help = "The scene that the labels belong to, if it is another; --mask does not apply to it",
                         .arity = Arity::many};
const Option reject_distance{.name = "reject-distance",
                             .kind = Kind::number,
                             .value_name = "D",
                             .help = "Leave a pixel Unclassified if no sample is within this distance",
                             .minimum = 0};
const Option window{.name = "window",
                    .kind = Kind::integer,
                    .value_name = "COL ROW WIDTH HEIGHT",
                    .help = "Classify only this part of the scene",
                    .minimum = 0,
                    .maximum = geo::limits::raster_side,
                    .arity = Arity::four};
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
}

geo::Window region_of(const Arguments& args, const geo::RasterInfo& scene) {
  if (!args.given(window)) return scene.grid.window();
  const std::vector<double> numbers = args.numbers(window);
  const auto at = [&](int index) { return static_cast<int>(numbers[index]); };
  const geo::Window region{at(0), at(1), at(2), at(3)};
  if (!region.empty() && intersection(region, scene.grid.window()) == region) return region;
  throw geo::UsageError("--window {} does not lie within the {} × {} pixels of {}", geo::join(args.texts(window), " "),
                        scene.grid.width, scene.grid.height, scene.name);
}

/// Starts the GPU, if a scene of this size will want it with a model of the usual size.
void anticipate(Context& context, const geo::RasterInfo& scene) {
  const double cost = core_seconds_per_pixel({.k = 10}, 10'000, static_cast<int>(scene.bands.size()));
  context.devices().anticipate(cost * static_cast<double>(region_of(context.args(), scene).pixels()));
}

Subject prepare(Context& context) {
  const Arguments& args = context.args();
  Subject subject;
  if (args.given(model_file)) {
    subject.model = load_model(args.text(model_file));
    subject.model.legend = geo::restyle(subject.model.legend, given_legend(context));
  } else {
    given_recipe(context);  // refuses a wrong one before any pixel is read
    const bool elsewhere = args.given(train_scene);
    subject.scene = open_scene(context, elsewhere ? train_scene : opt::scene, !elsewhere);
    anticipate(context, elsewhere ? open_stack(context, opt::scene).first_raster() : subject.scene.raster->info());
    const geo::Samples& samples = subject.samples.emplace(read_samples(context, subject.scene));
    subject.model = train_model(context, subject.scene, samples);
    if (args.given(opt::report)) subject.signatures = geo::signatures_of(samples, subject.scene.raster->info().bands);
    if (!elsewhere) return subject;
  }
  geo::io::BandStack stack = open_stack(context, opt::scene);
  const geo::OfferedBands offered{stack.name(), stack.band_names(), stack.choose(args.texts(opt::bands)),
                                  args.given(opt::bands)};
  const std::string model_name = args.given(model_file) ? args.text(model_file) : "the model";
  subject.scene =
      open_scene(context, std::move(stack), geo::match_bands(subject.model, model_name, offered, context.warnings()));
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
  const Validation validation = validate(context, samples, {model.recipe});
  const geo::Trial& trial = validation.trials[0];
  geo::Assessment assessment(model.legend, trial.counts, "sample");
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

  const SearchChoice search =
      choose_search(context, model.recipe, model.samples.rows, model.samples.columns, region.pixels());
  const geo::Classification job{&model,
                                scene.bands,
                                search.kind,
                                args.given(opt::confidence),
                                args.given(opt::distance),
                                args.given(opt::probabilities),
                                args.number<float>(reject_distance)};
  const auto kernel = search.gpu ? geo::gpu::make_kernel(job, *search.gpu) : geo::cpu::make_kernel(job);
  const geo::TilePlan plan =
      geo::plan_tiles(scene, region, *kernel, geo::pixel_bytes(job.output_bands()), context.budget());
  const Settings settings = settings_with(context, model);
  outputs.open(job, scene.grid, region, settings, assessment && reports.want_pictures());
  const double setup_seconds = context.seconds() - training_seconds;

  const geo::RangeWatch watched(*subject.scene.raster, region, model);
  const geo::StageSeconds stages = geo::run_tiles(
      watched, *kernel, plan, [&](const geo::Tile& tile) { outputs.write(tile); }, context.progress("classifying"));
  outputs.finish();
  const geo::Census& census = outputs.census();
  if (args.given(model_file) || args.given(train_scene)) watched.report(context.warnings());
  if (census.pixels() == 0) context.warnings().add("every pixel is nodata or masked, so the map is empty");

  if (truth) {
    assessment = assess_map(context, outputs.staged_map(),
                            *geo::io::open_map(outputs.staged_map(), {}, context.warnings()), *truth, reports);
  } else if (assessment && reports.want_pictures()) {
    assessment->census = census;
    assessment->map_legend = job.map_legend();
    assessment->map_picture = outputs.picture();
  }

  Summary summary{{{"output", args.text(output)},
                   {"device", device_name(search.gpu)},
                   {"search", geo::enum_name(search.kind)},
                   {"pixels", census.pixels()}}};
  summarise_bands(summary, *subject.scene.raster);
  summarise_model(summary, model, job.map_legend(), subject.samples ? &*subject.samples : nullptr, &census);
  if (assessment) {
    reports.write(
        *assessment,
        {.title = "Accuracy of " + args.text(output), .settings = settings, .signatures = subject.signatures});
    summary.json["assessment"] = geo::report_json(*assessment);
    summary.text += geo::report_text(*assessment) + '\n';
  }
  summary.json["seconds"] = {{"train", training_seconds},  {"setup", setup_seconds}, {"read", stages.read},
                             {"classify", stages.compute}, {"write", stages.write},  {"total", context.seconds()}};
  summary.text +=
      fmt::format("Wrote {}: {} in {:.2f} s ({}, {})\n", args.text(output), geo::counted(census.pixels(), "pixel"),
                  context.seconds(), device_name(search.gpu), geo::enum_name(search.kind));
  return summary;
}

}  // namespace

Command classify_command() {
  return {"classify", "Make a land-cover map of a scene, from training labels or a model",
          "landsift classify scene.tif --labels training.gpkg --field class -o map.tif",
          Options{&opt::scene, &output, &labels, &model_file, &train_scene} + opt::scene_reading + Options{&window} +
              opt::label_reading + opt::sampling + opt::recipe +
              Options{&opt::search, &opt::confidence, &opt::probabilities, &opt::distance, &reject_distance,
                      &opt::preview, &opt::format, &opt::creation, &reference, &reference_field, &reference_layer,
                      &opt::area_adjusted, &cross_validate, &opt::folds, &opt::block, &opt::report},
          classify};
}

}  // namespace landsift
