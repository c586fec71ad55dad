#pragma once

// From what the user gives to a source: stacked or composited, with its indices and further rasters, on its grid.

#include "geo/jobs/scenes/series.hpp"
#include "geo/learn/fit.hpp"
#include "geo/pipeline/cloud_count.hpp"

namespace geo::jobs {

/// Where the facts about a single scene come from.
struct SceneSources {
  Source product_from = Source::unknown;
  Source time_from = Source::unknown;
  std::string quality;  ///< the name of the layer that hides its clouds; may be empty
};

/// What results say of a scene.
struct SceneSummary {
  Size size;
  std::vector<Band> bands;
  std::vector<std::string> band_files;  ///< one for each band; empty for one that is computed
  std::string product;                  ///< may be empty
  std::optional<Date> date;
  std::optional<double> cloud_share;  ///< if clouds are hidden
  std::optional<SeriesSummary> series;
  bool is_table = false;  ///< of samples, in place of a scene
  SceneSources known;
};

struct LabelSeasons;

struct OpenScene {
  std::unique_ptr<RasterSource> raster;
  TrainingScene origin;
  std::optional<Date> date;
  std::vector<std::string> band_files;
  SceneSources known;
  std::vector<Band> on_request;    ///< those that its files have too, if they are asked for
  std::vector<std::string> paths;  ///< all that it reads, as GDAL opens them, but for a common mask
  bool is_cropped = false;
  std::shared_ptr<const LabelSeasons>
      label_seasons;  ///< if it is a series, and was opened for labels that are features

  // These are parts of `raster`. It has either one stack of files or a series.
  io::Scene* stacked = nullptr;
  std::unique_ptr<Series> series;
  const io::Mask* mask = nullptr;  ///< the user's, unless each acquisition has its own

  const RasterInfo& info() const { return raster->info(); }
  SceneSummary summary(const CloudCount& clouds) const;
  /// Of its acquisitions; none if they are unknown.
  std::optional<std::pair<Date, Date>> first_and_last_day() const;
  /// Its date, or the first and the last day of a series' periods; empty if they are unknown.
  std::string dates() const;
  /// For a job that does not read the whole scene anyway: a pass over its masks alone. A series counts none.
  CloudCount count_clouds(const Budget& budget) const;
  /// Before a pass over `region`, takes more memory if the budget is no limit and that spares decoding twice.
  void prepare_pass(Job& job, const Window& region, bool with_halo) const;
  /// The same for a pass that gathers samples. If the map is next, a series keeps what it decodes.
  void prepare_sampling(Job& job, bool with_halo, bool is_map_next) const;
  /// For such a pass, if it can take tiles that stay on the GPU. Null unless there are any.
  std::unique_ptr<RasterSource> resident() const;
  /// For a pass that gathers samples: the scene as these filters leave it. Null if `raster` itself serves.
  std::unique_ptr<RasterSource> features(const Spatial& spatial) const;
};

io::BandStack open_stack(Job& job, const std::vector<std::string>& files);

OpenScene open_scene(Job& job, const SceneSpec& spec);
/// With the bands that stand for the model's, made as those were. `model_name` is for messages.
OpenScene open_scene_for(Job& job, const SceneSpec& spec, const Model& model, const std::string& model_name);

}  // namespace geo::jobs
