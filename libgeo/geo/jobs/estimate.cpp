#include "geo/jobs/estimate.hpp"

#include <ostream>

#include "geo/jobs/steps/mapping.hpp"
#include "geo/jobs/steps/report_files.hpp"
#include "geo/jobs/steps/table_samples.hpp"
#include "geo/jobs/steps/validation.hpp"
#include "geo/learn/scene_watch.hpp"
#include "geo/samples/folds.hpp"
#include "geo/search/choice.hpp"

namespace geo::jobs {
namespace {

class EstimateJob {
 public:
  EstimateJob(Job& job, const EstimateOptions& options)
      : job_(job),
        options_(options),
        estimates_(job.stage(options.estimates.path, Job::OutputKind::raster)),
        deviations_(job.stage(options.deviations, Job::OutputKind::raster)),
        saved_model_(job.stage(options.saved_model)),
        reports_(job, options.reports, {".html", ".csv"}) {
    options.estimates.format.check(false, options.estimates.path);
  }

  EstimateResult run() {
    if (options_.plots) {
      train(*options_.plots);
    } else {
      model_ = load_model(options_.model);
      if (model_.quantities.empty())
        throw UsageError("{} is a model of classes; give it to landsift classify", options_.model);
    }
    if (!estimates_.empty()) map();
    if (!saved_model_.empty()) save_model(model_, saved_model_, options_.saved_model);
    reports_.write(".csv", [&](std::ostream& file) { write_csv(*result_.validation, file); });
    reports_.write(".html", [&](std::ostream& file) {
      file << validation_html(*result_.validation,
                              reports_.frame("Estimates of " + join(model_.quantities), settings_with(job_, model_)));
    });
    result_.seconds = job_.seconds();
    return std::move(result_);
  }

 private:
  void train(const TrainingOptions& source) {
    if (!source.are_tables) scene_ = open_scene(job_, options_.scene);
    const TrainingData data(job_, scene_, source, options_.scene.bands);
    MemoryForecast memory(job_.budget());
    data.forecast(memory, options_.recipe);
    memory.check();
    const Dataset plots = data.read(options_.recipe.spatial, job_.warnings());
    if (source.are_tables || estimates_.empty()) result_.scene = data.summary();
    model_ = data.train(plots, options_.recipe);
    if (options_.validate) validate(plots);
  }

  SearchChoice search_for(std::size_t pixels) {
    const SearchChoice search = place_search(job_.engine(), model_.recipe, options_.search, model_.size(), pixels);
    result_.device = search.backend->name();
    result_.search = search.kind;
    return search;
  }

  void validate(const Dataset& plots) {
    result_.validation = validate_estimates(job_, plots, model_, {.block = options_.block}, options_.search);
    result_.device = result_.validation->device;
    result_.search = choose_search(options_.search, model_.size().samples, model_.size().features);
  }

  void map() {
    const bool is_trained_on_it = scene_.raster != nullptr;
    if (!is_trained_on_it) {
      SceneSpec spec = options_.scene;
      if (options_.plots) spec.bands.clear();  // they chose the tables' columns
      scene_ = open_scene_for(job_, spec, model_, options_.plots ? "the table" : options_.model);
    }
    const RasterInfo& info = scene_.info();
    const Window region = info.grid.window();
    const bool may_refuse = !is_trained_on_it && check_range_before(job_, scene_, region, model_);
    const SearchChoice search = search_for(region.pixels());
    const Classification work{
        .model = &model_, .scene_bands = info.bands, .search = search.kind, .deviations = !deviations_.empty()};
    const auto kernel = search.backend->make_kernel(work);

    const std::vector<Band> bands = work.output_bands();
    const std::size_t count = model_.quantities.size();
    const io::RasterLayout layout{
        info.grid, region, {bands.data(), bands.data() + count}, to_metadata(settings_with(job_, model_))};
    std::vector<io::RasterWriter> files;
    for (const std::string& path : {estimates_, deviations_}) {
      if (!path.empty()) files.emplace_back(path, layout, options_.estimates.format);
    }
    CloudCount clouds;
    const auto write = [&](Tile& tile) {
      for (std::size_t index = 0; index < files.size(); ++index) files[index].write(tile, index * count);
      clouds.add(tile);
      result_.pixels += std::ranges::count(tile.valid, 1);
    };
    scene_.prepare_pass(region, kernel->input_window(region) != region, job_.budget());
    const SceneWatch watched(*scene_.raster, region);
    const std::size_t held = method_of(model_.recipe).memory(model_.recipe, model_.size()).predictor +
                             options_.estimates.format.scratch_bytes(pixel_bytes(bands));
    result_.stages = job_.run("estimating", watched, {info, region, *kernel, pixel_bytes(bands)}, write, held);
    if (result_.pixels == 0) job_.warnings().add("every pixel is nodata or masked, so the map is empty");
    if (!is_trained_on_it) watched.compare(model_, may_refuse, job_.warnings());
    for (io::RasterWriter& file : files) file.finish(job_.warnings_to_write());
    result_.scene = scene_.summary(clouds);
  }

  Job& job_;
  const EstimateOptions& options_;
  // Where the outputs are staged.
  std::string estimates_;
  std::string deviations_;
  std::string saved_model_;
  ReportFiles reports_;
  OpenScene scene_;
  EstimateResult result_;
  Model& model_ = result_.model;
};

}  // namespace

EstimateResult estimate(Engine& engine, const EstimateOptions& options) {
  JobInputs inputs = options.scene.inputs();
  inputs.others.push_back(options.model);
  if (options.plots) options.plots->labels.add_to(inputs);
  return run_job(engine, "estimate", options.job, inputs, [&](Job& job) { return EstimateJob(job, options).run(); });
}

}  // namespace geo::jobs
