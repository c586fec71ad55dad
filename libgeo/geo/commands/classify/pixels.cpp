#include "geo/commands/classify/classify.hpp"
#include "geo/core/parallel.hpp"
#include "geo/jobs/maps/assessing.hpp"
#include "geo/jobs/training/chosen_recipe.hpp"
#include "geo/jobs/training/held_out.hpp"
#include "geo/maps/accuracy/assessment.hpp"
#include "geo/report/accuracy_report.hpp"
#include "geo/report/model_text.hpp"
#include "geo/search/choice.hpp"

namespace geo::commands {
namespace {

/// By which the GPU is started before the samples are known.
constexpr std::size_t usual_samples = 10'000;
constexpr std::size_t usual_classes = 10;
constexpr int widest_map_block = 512;

/// The stages of the job, and what passes between them.
class ClassifyJob {
 public:
  ClassifyJob(Job& job, const ClassifyOptions& call)
      : job_(job),
        call_(call),
        outputs_(job, call.map.files),
        staged_model_(job.stage(call.saved_model)),
        reports_(job, call.reports),
        comparison_{call.area_adjusted, reports_.want_pictures()} {
    if (reports_.want_pictures()) outputs_.keep_figure();
  }

  Summary run() {
    if (call_.trains()) {
      train();
    } else {
      load();
    }
    if (!call_.reference) check_legend(job_, call_.training.labels.legend, model_.legend);
    const double training_seconds = job_.seconds();
    map();
    assess();
    if (!call_.reports.empty()) report();
    Summary summary = summarise_map(call_.map.files.map, mapped_, model_, left_out_);
    summarise_assessment(summary, assessment_);
    summary.json["seconds"].update({{"train", training_seconds}, {"setup", mapped_.run.setup_seconds}});
    return summary;
  }

 private:
  /// The grid of the map, which is the part of the scene that it covers.
  RasterInfo map_raster(const RasterInfo& scene) const {
    return {.name = scene.name, .grid = scene.grid.crop(call_.map.region_of(scene)), .block = scene.block};
  }

  /// Null if there is none.
  std::unique_ptr<Labels> reference_on(const RasterInfo& scene, const Legend& legend, Warnings& warnings) const {
    if (!call_.reference) return nullptr;
    const auto has_class = [&](ClassId id) { return legend.find(id) != nullptr; };
    return open_reference(job_, *call_.reference, map_raster(scene), scene_.dates(), has_class, warnings);
  }

  void load() {
    model_ = adjusted(load_classifier(call_.model), job_.legend(call_.training.labels.legend), call_.adjustments());
    call_.map.rules().check(model_.recipe, false);
    scene_ = open_scene_for(job_, call_.scene, model_, call_.model);
    MemoryForecast memory(job_.budget());
    const Model& model = model_;
    if (job_.budget().is_limit) forecast_map(memory, scene_.info(), {model.recipe, model.size(), model.legend});
    memory.check();
    reference_ = reference_on(scene_.info(), model_.legend, of_accuracy_);
  }

  /// A mask file and an extent are for the scene that is mapped.
  SceneSpec training_scene() const {
    SceneSpec spec = call_.scene.of(call_.training_scene);
    spec.reading.mask = spec.own_mask();
    spec.recipe.grid = spec.recipe.crop = "";
    return spec;
  }

  /// The dates are for the training scene, from which the model takes its periods to this one's year.
  SceneSpec other_scene() const {
    SceneSpec spec = call_.scene;
    spec.recipe.from = spec.recipe.to = "";
    return spec;
  }

  void train() {
    const Recipe& recipe = call_.recipe;
    call_.map.rules().check(method_of(recipe).complete(recipe), false);
    const bool elsewhere = !call_.training_scene.empty();
    scene_ = open_labelled_scene(job_, elsewhere ? training_scene() : call_.scene, call_.training.labels);
    const std::optional<RasterInfo> mapped = elsewhere ? foresee_other_scene() : scene_.info();
    if (mapped) anticipate(*mapped);

    Dataset samples;
    std::shared_ptr<const Labels> labels;
    {
      TrainingData data(job_, scene_, call_.training);
      if (!elsewhere) data.expect_map();
      if (job_.budget().is_limit) check_memory(data, mapped);
      Lesson lesson = read_lesson(job_, data, recipe);
      samples = std::move(lesson.samples);
      model_ = data.train(samples, lesson.recipe);
      if (call_.holds_out) labels = data.labels();
    }
    if (!staged_model_.empty()) save_model(model_, staged_model_, call_.saved_model);
    const std::string season = season_name(scene_);
    left_out_ = left_out_of(samples);
    if (!call_.reports.empty())
      signatures_ = in_physical_units(signatures_of(samples, scene_.info().bands), scene_.info().bands);
    if (elsewhere) scene_ = open_scene_for(job_, other_scene(), model_, "the model");
    is_training_scene_ = !elsewhere && turn_to_mapped_season(job_, scene_, model_);
    if (is_training_scene_) {
      samples_on_map_ = samples_in(samples, call_.map.region_of(scene_.info()), season);
      if (call_.holds_out) held_out_ = hold_out(job_, samples, model_, call_.validation, std::move(labels));
    }
    if (held_out_) model_.training_marks = {};  // the labels are then a fair reference
    reference_ = reference_on(scene_.info(), model_.legend, of_accuracy_);
    if (!call_.validates) return;
    validated_ = validate(job_, samples, model_, call_.validation, call_.map.search);
    if (call_.map.rules_with(model_.recipe).majority > 0) validated_->notes.emplace_back(untested_majority_note);
  }

  /// The scene to map is opened only once the model says which bands to take, and in which units. It will have the
  /// steps of the training scene, on the grid and the blocks of its own files. None if it takes more than a header to
  /// tell.
  std::optional<RasterInfo> foresee_other_scene() const {
    if (call_.scene.recipe != SceneRecipe() || call_.scene.files.empty()) return std::nullopt;
    io::BandStack files = open_stack(job_, call_.scene.files);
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
    const ModelSize usual{usual_samples, static_cast<int>(call_.recipe.spatial.bands_after(scene.bands).size()),
                          usual_classes};
    anticipate_mapping(job_.engine(), call_.recipe, call_.map.search, usual, call_.map.region_of(scene).pixels());
  }

  void check_memory(const TrainingData& data, const std::optional<RasterInfo>& mapped) {
    const Recipe& recipe = call_.recipe;
    const ModelSize size = data.size(recipe.spatial);
    if (size.classes == 0) return;  // training will say that the labels miss the scene
    MemoryForecast memory(job_.budget());
    data.forecast(memory, recipe);
    if (call_.validates) {
      matrix_bytes_ = assessment_bytes(size.classes, size.classes, size.samples);
      data.forecast_validation(memory, recipe, call_.validation, matrix_bytes_);
    }

    const int folds = call_.holds_out ? call_.validation.fold_count() : 0;
    if (call_.holds_out) {
      const std::size_t models = folds * method_of(recipe).memory(method_of(recipe).complete(recipe), size).model;
      data.forecast_validation(memory, recipe, call_.validation, models);
    }
    const ModelPlan model{recipe, size, data.classes(), folds};
    if (mapped) {
      forecast_map(memory, *mapped, model);
    } else if (call_.map.window.empty() && call_.map.extent.empty()) {
      forecast_mapping(memory, job_, model, scene_.info(), call_.map, outputs_, matrix_bytes_);
    }

    memory.check();
  }

  /// Adds the stages from the model on.
  void forecast_map(MemoryForecast& memory, const RasterInfo& scene, const ModelPlan& model) {
    forecast_mapping(memory, job_, model, scene, call_.map, outputs_, matrix_bytes_);
    if (!call_.reference) return;
    RasterInfo map = map_raster(scene);
    map.bands = {{.type = choose_coding(model.classes, true).type}};
    map.block = {widest_map_block, widest_map_block};
    map.decoder_bytes = reader_count() * 2 * widest_map_block * widest_map_block * size_of(map.bands[0].type);
    Warnings repeated;
    comparison_.forecast(memory, job_, map, {model.classes.size() + 1, map.grid.window().pixels()},
                         *reference_on(scene, model.classes, repeated));
  }

  void map() {
    Mapper mapper(model_);
    MapRequest request{scene_, call_.map, outputs_, is_training_scene_, matrix_bytes_};
    request.held_out = held_out_ ? &*held_out_ : nullptr;
    request.samples = samples_on_map_;
    mapped_ = map_scene(job_, mapper, request);
  }

  void assess() {
    scene_ = {};
    held_out_.reset();
    for (const std::string& text : of_accuracy_.texts()) job_.warnings().add("{}", text);
    for (const std::string& text : of_accuracy_.readings()) job_.warnings().add_reading("{}", text);
    std::optional<Assessment> assessment = std::move(validated_);
    if (reference_) {
      const std::string& path = outputs_.staged_map();
      assessment = comparison_.run(job_, *io::open_map(path, {}, job_.warnings()), path, *reference_);
    }
    if (!assessment) return;
    if (const Measure cloud_share = mapped_.scene.cloud_share; cloud_share > 0)
      assessment->notes.push_back(percent(cloud_share) +
                                  " of the scene is hidden as cloud, and is neither mapped nor assessed.");
    assessment_ = std::make_shared<Assessment>(std::move(*assessment));
  }

  void report() const {
    const Model& model = model_;
    ReportContext about{
        .frame = {(assessment_ ? "Accuracy of " : "Areas of ") + call_.map.files.map, settings_with(job_, model)},
        .signatures = signatures_,
        .out_of_bag = model.out_of_bag,
        .importances = importances_of(model)};
    if (reports_.want_pictures()) {
      about.figure = outputs_.figure();
      if (reference_) about.figure.panels.push_back(disagreement_panel(*assessment_));
    }
    if (assessment_) return reports_.write(assessment_, std::move(about));
    reports_.write(std::make_shared<Areas>(whole_map(mapped_.census, mapped_.legend)), std::move(about));
  }

  Job& job_;
  const ClassifyOptions& call_;
  MapOutputs outputs_;
  std::string staged_model_;
  Reports reports_;
  Comparison comparison_;
  OpenScene scene_;
  bool is_training_scene_ = false;
  std::unique_ptr<Labels> reference_;
  Warnings of_accuracy_;  // held back until the map is written, since they do not concern it
  std::optional<Assessment> validated_;
  Signatures signatures_;
  std::size_t matrix_bytes_ = 0;  // of `validated_`, under a memory limit
  Model model_;
  std::optional<HeldOutModels> held_out_;
  std::size_t samples_on_map_ = 0;
  std::optional<LeftOut> left_out_;  // if the model was trained here
  MapSummary mapped_;
  std::shared_ptr<const Assessment> assessment_;  // null if none was asked for
};

}  // namespace

Summary classify_pixels(Job& job, const ClassifyOptions& call) { return ClassifyJob(job, call).run(); }

}  // namespace geo::commands
