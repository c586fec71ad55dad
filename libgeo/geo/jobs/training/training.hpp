#pragma once

// From labels to a model, as train, tune and classify all do.

#include "geo/engine/mapper.hpp"
#include "geo/jobs/job.hpp"
#include "geo/jobs/label_options.hpp"
#include "geo/jobs/training/label_seasons.hpp"
#include "geo/jobs/training/validation.hpp"
#include "geo/learn/methods.hpp"

namespace geo::jobs {

struct TrainingOptions {
  LabelOptions labels;
  std::optional<std::size_t> max_samples = 1'000'000;  ///< none: all
  std::optional<std::size_t> max_per_class;
  bool are_tables = false;  ///< the labels' rows hold their own bands, so there is no scene
  std::string group;        ///< the field that keeps features or rows in one fold
  bool needs_two_classes = true;
};

/// The labelled pixels that did not become samples.
struct LeftOut {
  std::uint64_t on_nodata = 0;
  std::uint64_t not_drawn = 0;
  std::uint64_t zeros = 0;  ///< of a raster that declares no nodata
};

LeftOut left_out_of(const Dataset& samples);

/// With the job's seed. `labels` is their name, for messages.
Model train_model(Job& job, const Dataset& samples, const TrainingScene& origin, Recipe recipe,
                  const std::string& labels);

/// A scene with its labels, or tables of samples. Under a memory limit it counts the labels first, to know what their
/// samples will take.
class TrainingData {
 public:
  /// `scene` is from `open_labelled_scene`. For tables it is empty, and `of_tables` says how to read their columns.
  TrainingData(Job& job, const OpenScene& scene, const TrainingOptions& options, const SceneSpec& of_tables = {});

  const TrainingScene& origin() const { return origin_; }
  /// Those of the scene's own season.
  const std::shared_ptr<const Labels>& labels() const { return labels_; }
  bool is_of_one_season() const;

  /// Once the samples have been read. It takes a pass over the scene's cloud mask.
  SceneSummary summary() const;

  /// Says that the scene will be mapped too, so that `read` keeps what it decodes.
  void expect_map() { is_map_next_ = true; }
  /// The labelled pixels, as the filters of `spatial` leave them.
  Dataset read(const Spatial& spatial, Warnings& warnings) const;
  /// Gives them their surroundings too, if the recipe's method needs those and they are of one scene.
  void add_surroundings(Dataset& samples, const Recipe& recipe) const;
  /// `samples` have been through the recipe's filters.
  Model train(const Dataset& samples, const Recipe& recipe) const;

  /// These are bounds, and are known only under a memory limit.
  ModelSize size(const Spatial& spatial) const;
  const Legend& classes() const { return classes_; }
  /// What the readers of the scene and the labels keep once they have been used.
  std::size_t decoder_bytes() const {
    return labels_ ? scene_.info().decoder_bytes + labels_->info().decoder_bytes : 0;
  }
  /// Adds the reading of the samples and the fitting of the model.
  void forecast(MemoryForecast& memory, const Recipe& recipe) const;

  /// Adds the cross-validation, while the job also holds so much.
  void forecast_validation(MemoryForecast& memory, const Recipe& recipe, const ValidationOptions& options,
                           std::size_t also_held = 0) const;

 private:
  void count_labels(const Labels& labels);
  std::size_t reading_bytes(const Spatial& spatial) const;

  Job& job_;
  const OpenScene& scene_;
  TrainingOptions options_;
  TrainingScene origin_;
  std::shared_ptr<const Labels> labels_;  // of the first season; null for tables
  Dataset rows_;                          // of tables
  Legend classes_;
  std::size_t labelled_ = 0;
  std::size_t most_samples_ = 0;
  bool is_map_next_ = false;
};

/// `staged` is where to write it meanwhile, and `path` where it will lie.
void save_model(const Model& model, const std::string& staged, const std::string& path);

/// The samples of the tables that `options` names, pooled by the names of their classes and bands. Of `spec`, only
/// the bands and the fill count. A place that two years share is one group, and so stays in one fold.
Dataset read_table_samples(Job& job, const TrainingOptions& options, const SceneSpec& spec);

SceneSummary table_summary(const TrainingScene& origin);

}  // namespace geo::jobs
