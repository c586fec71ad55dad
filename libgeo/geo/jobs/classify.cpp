#include "geo/jobs/classify.hpp"

#include "geo/core/parallel.hpp"
#include "geo/engine/devices.hpp"
#include "geo/jobs/maps/assessing.hpp"
#include "geo/jobs/reports/reports.hpp"
#include "geo/report/model_text.hpp"
#include "geo/search/choice.hpp"

namespace geo::jobs {
namespace {

/// By which the GPU is started before the samples are known.
constexpr std::size_t usual_samples = 10'000;
constexpr std::size_t usual_classes = 10;
constexpr int widest_map_block = 512;

/// The stages of the job, and what passes between them.
class ClassifyJob {
 public:
  ClassifyJob(Job& job, const ClassifyOptions& options)
      : job_(job),
        options_(options),
        outputs_(job, options.map.files),
        reports_(job, options.reports),
        comparison_{options.area_adjusted, reports_.want_pictures()} {
    if (reports_.want_pictures()) outputs_.keep_figure();
  }

  ClassifyResult run() {
    if (options_.training) {
      train();
    } else {
      load();
    }
    if (!options_.reference)
      check_legend(job_, options_.training ? options_.training->labels.legend : options_.legend, result_.model.legend);
    result_.training_seconds = job_.seconds();
    map();
    assess();
    if (!options_.reports.empty()) report();
    result_.seconds = job_.seconds();
    return std::move(result_);
  }

 private:
  bool is_training_scene() const { return options_.training && options_.training_scene.empty(); }

  /// The grid of the map, which is the part of the scene that it covers.
  RasterInfo map_raster(const RasterInfo& scene) const {
    return {.name = scene.name, .grid = scene.grid.crop(options_.map.region_of(scene)), .block = scene.block};
  }

  /// Null if there is none.
  std::unique_ptr<Labels> reference_on(const RasterInfo& scene, const Legend& legend, Warnings& warnings) const {
    if (!options_.reference) return nullptr;
    const auto has_class = [&](ClassId id) { return legend.find(id) != nullptr; };
    return open_reference(job_, *options_.reference, map_raster(scene), has_class, warnings);
  }

  void load() {
    result_.model = adjusted(load_classifier(options_.model), job_.legend(options_.legend), options_.balance);
    options_.map.rules().check(result_.model.recipe, false);
    scene_ = open_scene_for(job_, options_.scene, result_.model, options_.model);
    MemoryForecast memory(job_.budget());
    const Model& model = result_.model;
    if (job_.budget().is_limit) forecast_map(memory, scene_.info(), {model.recipe, model.size(), model.legend});
    memory.check();
    reference_ = reference_on(scene_.info(), result_.model.legend, of_accuracy_);
  }

  /// A mask file and an extent are for the scene that is mapped.
  SceneSpec training_scene() const {
    SceneSpec spec = options_.scene.of(options_.training_scene);
    spec.reading.mask = spec.own_mask();
    spec.recipe.grid = spec.recipe.crop = "";
    return spec;
  }

  /// The dates are for the training scene, from which the model takes its periods to this one's year.
  SceneSpec other_scene() const {
    SceneSpec spec = options_.scene;
    spec.recipe.from = spec.recipe.to = "";
    return spec;
  }

  void train() {
    const Recipe& recipe = options_.recipe;
    options_.map.rules().check(method_of(recipe).complete(recipe), false);
    const bool elsewhere = !options_.training_scene.empty();
    scene_ = open_scene(job_, elsewhere ? training_scene() : options_.scene);
    const std::optional<RasterInfo> mapped = elsewhere ? foresee_other_scene() : scene_.info();
    if (mapped) anticipate(*mapped);

    Dataset samples;
    {
      const TrainingData data(job_, scene_, options_.training.value());
      if (job_.budget().is_limit) check_memory(data, mapped);
      samples = data.read(recipe.spatial, job_.warnings());
      result_.model = data.train(samples, recipe);
    }
    result_.left_out = left_out_of(samples);
    if (!options_.reports.empty())
      signatures_ = in_physical_units(signatures_of(samples, scene_.info().bands), scene_.info().bands);
    if (elsewhere) scene_ = open_scene_for(job_, other_scene(), result_.model, "the model");
    reference_ = reference_on(scene_.info(), result_.model.legend, of_accuracy_);
    if (options_.validation)
      validated_ = validate(job_, samples, result_.model, *options_.validation, options_.map.search);
  }

  /// The scene to map is opened only once the model says which bands to take, and in which units. It will have the
  /// steps of the training scene, on the grid and the blocks of its own files. None if it takes more than a header to
  /// tell.
  std::optional<RasterInfo> foresee_other_scene() const {
    if (options_.scene.recipe != SceneRecipe() || options_.scene.files.empty()) return std::nullopt;
    io::BandStack files = open_stack(job_, options_.scene.files);
    const RasterInfo& header = files.first_raster();
    const auto block_pixels = [](const RasterInfo& raster) {
      return Window{0, 0, raster.block.width, raster.block.height}.pixels();
    };
    RasterInfo scene = scene_.info();
    scene.decoder_bytes = (scene.decoder_bytes / block_pixels(scene) + 1) * block_pixels(header);
    std::tie(scene.name, scene.grid, scene.block) = std::tie(header.name, header.grid, header.block);
    return scene;
  }

  /// Starts the GPU, if a scene of this size will want it with a model of the usual size.
  void anticipate(const RasterInfo& scene) {
    const ModelSize usual{usual_samples, static_cast<int>(options_.recipe.spatial.bands_after(scene.bands).size()),
                          usual_classes};
    anticipate_mapping(job_.engine(), options_.recipe, options_.map.search, usual,
                       options_.map.region_of(scene).pixels());
  }

  void check_memory(const TrainingData& data, const std::optional<RasterInfo>& mapped) {
    const Recipe& recipe = options_.recipe;
    const ModelSize size = data.size(recipe.spatial);
    if (size.classes == 0) return;  // training will say that the labels miss the scene
    MemoryForecast memory(job_.budget());
    data.forecast(memory, recipe);
    if (options_.validation) {
      matrix_bytes_ = assessment_bytes(size.classes, size.classes, size.samples);
      memory.add_stage({scene_.info().decoder_bytes},
                       cross_validation_bytes(recipe, size, options_.validation->fold_count()) + matrix_bytes_);
    }

    const ModelPlan model{recipe, size, data.classes()};
    if (mapped) {
      forecast_map(memory, *mapped, model);
    } else if (options_.map.window.empty()) {
      forecast_mapping(memory, job_, model, scene_.info(), options_.map, outputs_, matrix_bytes_);
    }

    memory.check();
  }

  /// Adds the stages from the model on.
  void forecast_map(MemoryForecast& memory, const RasterInfo& scene, const ModelPlan& model) {
    forecast_mapping(memory, job_, model, scene, options_.map, outputs_, matrix_bytes_);
    if (!options_.reference) return;
    RasterInfo map = map_raster(scene);
    map.bands = {{.type = choose_coding(model.classes, true).type}};
    map.block = {widest_map_block, widest_map_block};
    map.decoder_bytes = reader_count() * 2 * widest_map_block * widest_map_block * size_of(map.bands[0].type);
    Warnings repeated;
    comparison_.forecast(memory, job_, map, {model.classes.size() + 1, map.grid.window().pixels()},
                         *reference_on(scene, model.classes, repeated));
  }

  void map() {
    Mapper mapper(result_.model);
    result_.map = map_scene(job_, mapper, {scene_, options_.map, outputs_, is_training_scene(), matrix_bytes_});
  }

  void assess() {
    scene_ = {};
    for (const std::string& text : of_accuracy_.texts()) job_.warnings().add("{}", text);
    for (const std::string& text : of_accuracy_.readings()) job_.warnings().add_reading("{}", text);
    std::optional<Assessment> assessment = std::move(validated_);
    if (reference_) {
      const std::string& path = outputs_.staged_map();
      assessment = comparison_.run(job_, *io::open_map(path, {}, job_.warnings()), path, *reference_);
    }
    if (!assessment) return;
    if (const Measure cloud_share = result_.map.scene.cloud_share; cloud_share > 0)
      assessment->notes.push_back(percent(cloud_share) +
                                  " of the scene is hidden as cloud, and is neither mapped nor assessed.");
    result_.assessment = std::make_shared<Assessment>(std::move(*assessment));
  }

  void report() const {
    const Model& model = result_.model;
    ReportContext about{.frame = {(result_.assessment ? "Accuracy of " : "Areas of ") + options_.map.files.map,
                                  settings_with(job_, model)},
                        .signatures = signatures_,
                        .out_of_bag = model.out_of_bag,
                        .importances = importances_of(model)};
    if (reports_.want_pictures()) {
      about.figure = outputs_.figure();
      if (reference_) about.figure.panels.push_back(disagreement_panel(*result_.assessment));
    }
    if (result_.assessment) return reports_.write(result_.assessment, std::move(about));
    reports_.write(std::make_shared<Areas>(whole_map(result_.map.census, result_.map.legend)), std::move(about));
  }

  Job& job_;
  const ClassifyOptions& options_;
  MapOutputs outputs_;
  Reports reports_;
  Comparison comparison_;
  OpenScene scene_;
  std::unique_ptr<Labels> reference_;
  Warnings of_accuracy_;  // held back until the map is written, since they do not concern it
  std::optional<Assessment> validated_;
  Signatures signatures_;
  std::size_t matrix_bytes_ = 0;  // of `validated_`, under a memory limit
  ClassifyResult result_;
};

}  // namespace

ClassifyResult classify(Engine& engine, const ClassifyOptions& options) {
  if (options.training.has_value() != options.model.empty())
    throw UsageError("give either --labels to train on, or a --model");
  JobInputs inputs = options.scene.inputs();
  inputs.others.insert(inputs.others.end(), {options.model, options.legend});
  std::ranges::copy(options.training_scene, std::back_inserter(inputs.others));
  if (options.training) options.training->labels.add_to(inputs);
  if (options.reference) options.reference->add_to(inputs);
  return run_job(engine, "classify", options.job, inputs, [&](Job& job) { return ClassifyJob(job, options).run(); });
}

}  // namespace geo::jobs
