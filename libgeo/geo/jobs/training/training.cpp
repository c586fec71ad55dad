#include "geo/jobs/training/training.hpp"

#include <numeric>

#include "geo/core/limits.hpp"
#include "geo/io/text_file.hpp"
#include "geo/jobs/training/season_samples.hpp"
#include "geo/learn/file/model_file.hpp"
#include "geo/samples/gather.hpp"
#include "geo/samples/surroundings.hpp"

namespace geo::jobs {

LeftOut left_out_of(const Dataset& samples) {
  return {samples.on_nodata,
          std::reduce(samples.classes().labelled.begin(), samples.classes().labelled.end()) - samples.features.rows,
          samples.zeros};
}

Model train_model(Job& job, const Dataset& samples, const TrainingScene& origin, Recipe recipe,
                  const std::string& labels) {
  recipe.seed = job.seed();
  check_sample_count(recipe, samples, labels);
  Model model = fit(samples, origin, recipe, job.engine().begin_task("training"));
  job.end_stage();
  return model;
}

TrainingData::TrainingData(Job& job, const OpenScene& scene, const TrainingOptions& options, const SceneSpec& of_tables)
    : job_(job), scene_(scene), options_(options), origin_(scene.origin) {
  if (options.are_tables) {
    rows_ = read_table_samples(job, options, of_tables);
    origin_ = TrainingScene::of_table(io::VectorSpec{options.labels.paths}.name(), rows_);
    if (!rows_.quantities()) classes_ = rows_.classes().legend;
    most_samples_ = rows_.features.rows;
    return;
  }
  const auto open_season = [&](std::size_t season, Warnings& warnings) {
    const io::LabelSpec spec = season_label_spec(job, options.labels, options.group, scene, season);
    return io::open_labels(spec, scene.info(), job.budget(), warnings);
  };
  labels_ = open_season(0, job.warnings());
  if (const Plots* plots = labels_->plots()) {
    most_samples_ = plots->titles.size();
    return;
  }
  if (!job.budget().is_limit) return;
  count_labels(*labels_);
  Warnings repeated;
  for (std::size_t season = 1; season < season_count(scene); ++season) count_labels(*open_season(season, repeated));
  job.end_stage();
}

void TrainingData::count_labels(const Labels& labels) {
  const Census census = take_census(labels, job_.budget().without_refusal());
  std::size_t samples = 0;
  for (const auto& [id, cover] : census.classes()) {
    classes_.set({.id = id});
    samples += std::min<std::size_t>(cover.pixels, options_.max_per_class.value_or(cover.pixels));
  }
  labelled_ += census.pixels();
  most_samples_ += std::min(samples, options_.max_samples.value_or(limits::samples));
}

bool TrainingData::is_of_one_season() const { return season_count(scene_) == 1; }

SceneSummary TrainingData::summary() const {
  if (labels_) return scene_.summary(scene_.count_clouds(job_.budget()));
  return table_summary(origin_);
}

std::size_t TrainingData::reading_bytes(const Spatial& spatial) const {
  // Pooling copies the samples, and another season's readers are open beside the first's.
  const std::size_t for_seasons = season_count(scene_) > 1 ? Dataset::bytes_for(size(spatial)) + decoder_bytes() : 0;
  return sampling_bytes(size(spatial), labelled_) + for_seasons;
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
  const auto read_season = [&](const OpenScene& scene, const io::LabelSpec& spec, SampleOptions sampling) {
    const bool is_first = &scene == &scene_;
    const auto own_labels = is_first ? nullptr : io::open_labels(spec, scene.info(), job_.budget(), warnings);
    const Labels& labels = is_first ? *labels_ : *own_labels;
    if (!is_first) sampling.progress = job_.engine().begin_task("sampling").progress;
    scene.prepare_sampling(job_, spatial.halo() > 0, is_first && is_map_next_);
    const auto source = scene.features(spatial);
    SeasonSamples found{gather(source ? *source : *scene.raster, labels, sampling, warnings), labels.legend()};
    found.group_names.assign(labels.group_names().begin(), labels.group_names().end());
    return found;
  };
  Dataset samples = read_seasons(job_, scene_, options_, options, read_season, warnings);
  job_.end_stage();
  return samples;
}

void TrainingData::add_surroundings(Dataset& samples, const Recipe& recipe) const {
  if (!method_of(recipe).about.needs_surroundings || samples.surroundings) return;
  if (!labels_ || samples.quantities() || !is_of_one_season()) return;
  const auto filtered = recipe.spatial == Spatial() ? nullptr : scene_.features(recipe.spatial);
  const RasterSource& source = filtered ? *filtered : *scene_.raster;
  const auto surroundings = std::make_shared<Surroundings>(source.info(), samples.origins);

  // Training has them scaled too, with their classes.
  const std::size_t held = Dataset::bytes_for(samples.size()) + surroundings->bytes();
  const std::size_t for_training = surroundings->bytes() + surroundings->pixels() * sizeof(float);
  MemoryForecast memory(job_.budget());
  memory.add_stage(sampling_scan(source, nullptr).bytes(), held);
  memory.add_stage({decoder_bytes()}, held + for_training + fitting_bytes(recipe, samples.size()));
  memory.check();

  scene_.prepare_sampling(job_, true, is_map_next_);
  surroundings->fill(source, {.budget = job_.budget().holding(held),
                              .progress = job_.engine().begin_task("reading round the labels").progress});
  samples.surroundings = surroundings;
  job_.end_stage();
}

Model TrainingData::train(const Dataset& samples, const Recipe& recipe) const {
  return train_model(job_, samples, origin_, recipe, labels_ ? labels_->info().name : origin_.scene.name);
}

ModelSize TrainingData::size(const Spatial& spatial) const {
  return {most_samples_, static_cast<int>(spatial.bands_after(origin_.scene.bands).size()), classes_.size(),
          options_.labels.quantities.size()};
}

void TrainingData::forecast(MemoryForecast& memory, const Recipe& recipe) const {
  if (labels_) {
    const auto source = scene_.features(recipe.spatial);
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
