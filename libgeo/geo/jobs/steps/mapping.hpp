#pragma once

// Applying a model to a scene, as classify, cluster and batch all do.

#include "geo/jobs/steps/map_outputs.hpp"
#include "geo/jobs/steps/training.hpp"
#include "geo/learn/model_file.hpp"

namespace geo::jobs {

/// How a model's scores become the map.
struct MapRules {
  std::optional<float> reject_distance;
  std::optional<double> reject_level;  ///< the same, as a share of a chi-square distribution
  std::optional<float> min_confidence;
  int majority = 0;  ///< the side of its window, or 0
  std::optional<SearchKind> search;
};

/// What results say of a map.
struct MapSummary {
  SceneSummary scene;
  std::string device;
  std::optional<SearchKind> search;  ///< if the method has one
  Legend legend;                     ///< with "Unclassified", if pixels can be
  Census census;
  StageSeconds stages;
};

/// A `UsageError` if the rules or the files ask for what the method does not give.
void check_method(const Recipe& recipe, const MapRules& rules, const MapFiles& files);

/// A saved model, with the names and colours of `legend` and with `balance`, if those are not empty.
Model open_model(const std::string& path, const Legend& legend, const std::string& balance);

/// The job's settings with the whole recipe, whether it was given or not.
Settings settings_with(const Job& job, const Model& model);

/// Stands in for a model that is yet to be trained, in `forecast_mapping`.
Model outline_model(const Recipe& recipe, const RasterInfo& scene, const Legend& classes, std::size_t samples);

/// A part of a scene, and what is to be made of it.
struct MapRequest {
  const OpenScene& scene;
  Window region;
  const MapRules& rules;
  const MapFiles& files;
};

/// Adds the stage that `Mapper::map` is. `also_held` is what the job keeps meanwhile.
void forecast_mapping(MemoryForecast& memory, const Job& job, const Model& model, const MapRequest& request,
                      const MapOutputs& outputs, std::size_t also_held = 0);

/// Before a model maps `region` of another scene than its own. Returns whether the pixels of the region are still to be
/// checked once they have been read: a window is judged by its whole scene, and a small scene needs no early check.
bool check_range_before(const Job& job, const OpenScene& scene, const Window& region, const Model& model);

/// A model made ready, on the device that suits it, for scenes with the same kinds of bands. The model outlives it.
class Mapper {
 public:
  /// For so many pixels in all.
  Mapper(Job& job, const Model& model, const MapRequest& first, std::size_t pixels);

  /// Whether these bands have the types and units that it was made for.
  bool serves(const std::vector<Band>& bands) const;
  std::string device() const { return backend_->name(); }

  /// Classifies the region into `outputs`, and finishes them. With `watch_range` it compares the values with
  /// the model's samples. Several threads may call this at once.
  MapSummary map(Job& job, const MapRequest& request, MapOutputs& outputs, bool watch_range,
                 std::size_t also_held = 0) const;

 private:
  Classification classification_;
  const Backend* backend_;
  std::unique_ptr<Kernel> kernel_;
};

}  // namespace geo::jobs
