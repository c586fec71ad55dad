#pragma once

// Applying a model to a scene, as classify, estimate, cluster and batch all do.

#include "geo/engine/mapper.hpp"
#include "geo/jobs/mapping/map_outputs.hpp"
#include "geo/jobs/training/training.hpp"
#include "geo/learn/file/model_file.hpp"

namespace geo::jobs {

/// What results say of a map.
struct MapSummary {
  SceneSummary scene;
  Mapped run;
  std::uint64_t pixels = 0;  ///< that have a class or estimates
  Legend legend;             ///< with "Unclassified", if pixels can be
  Census census = Census();
  std::string fingerprint;  ///< of a window's job, if it has one
};

/// What a job does otherwise than a saved model says.
struct Adjustments {
  std::string balance;  ///< empty for the model's
  bool sets_majority_aside = false;
};

/// A saved model with those, and with the names and colours of `legend` if it has any.
Model adjusted(Model model, const Legend& legend, const Adjustments& adjustments);

/// The job's settings with the whole recipe, whether it was given or not.
Settings settings_with(const Job& job, const Model& model);

/// The same with the model's checksum, as a map records them.
Settings settings_with_checksum(const Job& job, const Model& model);

/// What the user wants of a map.
struct MapOptions {
  MapFiles files;
  MapRules cleaning;  ///< the files say which layers are wanted
  std::optional<SearchKind> search;
  std::vector<int> window;  ///< the part of the scene to map, as it is typed; empty for all of it
  std::string extent;       ///< in place of a window, polygons whose box is the part to map

  MapRules rules() const;
  /// The same with the recipe's majority filter, if it has one.
  MapRules rules_with(const Recipe& recipe) const;

  /// A `UsageError` unless the window lies within the scene, or the extent touches it.
  Window region_of(const RasterInfo& scene) const;
};

/// A part of a scene, and what is to be made of it.
struct MapRequest {
  const OpenScene& scene;
  const MapOptions& options;
  MapOutputs& outputs;
  bool is_training_scene = false;  ///< or else its values are compared with the model's samples
  std::size_t also_held = 0;       ///< what the job keeps meanwhile
  std::size_t scenes_left = 1;     ///< of about this size, and with this one
  const HeldOutModels* held_out = nullptr;
  std::size_t samples = 0;  ///< how many of the region's pixels the model has learnt

  Window region() const { return options.region_of(scene.info()); }
};

/// What is known of a model before it is fitted.
struct ModelPlan {
  Recipe recipe;
  ModelSize size;
  Legend classes;          ///< only their ids count
  int held_out_folds = 0;  ///< each of which has a model too
};

/// Adds the stage that `map_scene` is, on features whose steps need what `scene` says.
void forecast_mapping(MemoryForecast& memory, const Job& job, const ModelPlan& model, const RasterInfo& scene,
                      const MapOptions& options, const MapOutputs& outputs, std::size_t also_held = 0);

/// Maps the region into the outputs, and finishes them. Several threads may call this at once.
MapSummary map_scene(Job& job, Mapper& mapper, const MapRequest& request);

}  // namespace geo::jobs
