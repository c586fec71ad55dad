#include "geo/jobs/training/training.hpp"

#include <numeric>

#include "geo/core/limits.hpp"
#include "geo/features/context/filtered_source.hpp"
#include "geo/io/text_file.hpp"
#include "geo/learn/file/model_file.hpp"
#include "geo/samples/gather.hpp"
#include "geo/samples/groups.hpp"

namespace geo::jobs {

LeftOut left_out_of(const Dataset& samples) {
  return {samples.on_nodata,
          std::reduce(samples.classes().labelled.begin(), samples.classes().labelled.end()) - samples.features.rows,
          samples.zeros};
}

io::LabelSpec label_spec(const Job& job, const LabelOptions& options, const OpenScene& scene) {
  io::LabelSpec spec = label_spec(job, options);
  if (scene.series) spec.season = scene.first_and_last_day();
  return spec;
}

namespace {

/// Null if `spatial` has no filters.
std::unique_ptr<RasterSource> filtered(const OpenScene& scene, const Spatial& spatial) {
  return spatial == Spatial() ? nullptr : std::make_unique<FilteredSource>(*scene.raster, spatial);
}

}  // namespace

TrainingData::TrainingData(Job& job, const OpenScene& scene, const TrainingOptions& options,
                           const std::vector<std::string>& columns)
    : job_(job), scene_(scene), options_(options), origin_(scene.origin) {
  if (options.are_tables) {
    rows_ = read_table_samples(job, options, columns);
    origin_ = TrainingScene::of_table(io::VectorSpec{options.labels.paths}.name(), rows_);
    if (!rows_.quantities()) classes_ = rows_.classes().legend;
    most_samples_ = rows_.features.rows;
    return;
  }
  io::LabelSpec spec = label_spec(job, options.labels, scene);
  spec.group_field = options.group;
  labels_ = io::open_labels(spec, scene.info(), job.budget(), job.warnings());
  if (const Plots* plots = labels_->plots()) {
    most_samples_ = plots->titles.size();
    return;
  }
  if (!job.budget().is_limit) return;
  const Census census = take_census(*labels_, job.budget().without_refusal());
  for (const auto& [id, cover] : census.classes()) {
    classes_.set({.id = id});
    most_samples_ += std::min<std::size_t>(cover.pixels, options.max_per_class.value_or(cover.pixels));
  }
  labelled_ = census.pixels();
  most_samples_ = std::min(most_samples_, options.max_samples.value_or(limits::samples));
  job.end_stage();
}

SceneSummary TrainingData::summary() const {
  if (labels_) return scene_.summary(scene_.count_clouds(job_.budget()));
  return table_summary(origin_);
}

std::size_t TrainingData::reading_bytes(const Spatial& spatial) const {
  return sampling_bytes(size(spatial), labelled_);
}

Dataset TrainingData::read(const Spatial& spatial, Warnings& warnings) const {
  if (!labels_) return rows_;
  const SampleOptions options{options_.max_samples,
                              options_.max_per_class,
                              job_.seed(),
                              job_.budget().holding(reading_bytes(spatial)),
                              labelled_,
                              options_.needs_two_classes,
                              job_.engine().begin_task("sampling").progress};
  scene_.prepare_sampling(job_, spatial.halo() > 0, is_map_next_);
  const auto source = spatial == Spatial() ? scene_.resident() : filtered(scene_, spatial);
  Dataset samples = gather(source ? *source : *scene_.raster, *labels_, options, warnings);
  if (!options_.group.empty()) {
    samples.together = group_by_name(samples.origins, labels_->group_names());
    samples.together.are_folds = casefold(options_.group) == season_word;
  } else if (samples.quantities()) {
    samples.together = group_nearby_plots(samples.origins);
  }
  job_.end_stage();
  return samples;
}

Model TrainingData::train(const Dataset& samples, Recipe recipe) const {
  recipe.seed = job_.seed();
  check_sample_count(recipe, samples, labels_ ? labels_->info().name : origin_.scene.name);
  Model model = fit(samples, origin_, recipe, job_.engine().begin_task("training"));
  job_.end_stage();
  return model;
}

ModelSize TrainingData::size(const Spatial& spatial) const {
  return {most_samples_, static_cast<int>(spatial.bands_after(origin_.scene.bands).size()), classes_.size(),
          options_.labels.quantities.size()};
}

void TrainingData::forecast(MemoryForecast& memory, const Recipe& recipe) const {
  if (labels_) {
    const auto source = filtered(scene_, recipe.spatial);
    memory.add_stage(sampling_scan(source ? *source : *scene_.raster, labels_.get()).bytes(),
                     reading_bytes(recipe.spatial));
  }
  const ModelSize bound = size(recipe.spatial);
  memory.add_stage({decoder_bytes()}, Dataset::bytes_for(bound) + fitting_bytes(recipe, bound));
}

void TrainingData::forecast_validation(MemoryForecast& memory, const Recipe& recipe, const ValidationOptions& options,
                                       std::size_t also_held) const {
  if (!job_.budget().is_limit) return;
  memory.add_stage({decoder_bytes()},
                   cross_validation_bytes(recipe, size(recipe.spatial), options.fold_count()) + also_held);
}

void save_model(const Model& model, const std::string& staged, const std::string& path) {
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  io::write_file(staged, [&](std::ostream& file) { write_model(model, file, folder); });
}

}  // namespace geo::jobs
