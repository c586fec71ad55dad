#pragma once

#include <optional>
#include <span>

#include "geo/learn/model.hpp"
#include "geo/math/decider.hpp"
#include "geo/search/search.hpp"

namespace geo {

/// What is wanted of each pixel beside its class or its estimates, and how a model's scores become the map.
struct MapRules {
  bool confidence = false;
  bool distance = false;
  bool probabilities = false;
  bool deviations = false;  ///< of estimates
  std::optional<float> reject_distance;
  std::optional<double> reject_level;  ///< the same, as a share of a chi-square distribution
  std::optional<float> min_confidence;
  int majority = 0;  ///< the side of its window, or 0

  bool operator==(const MapRules&) const = default;

  /// A `UsageError` if they ask for what such a model does not give.
  void check(const Recipe& recipe, bool has_quantities) const;

  /// The map, then the confidence, the distance and the probabilities that are asked for; or the estimates, and then
  /// their deviations. Those of classes and quantities have no names yet.
  std::vector<Band> bands(const ModelSize& size, const MapCoding& coding) const;

  /// Those that follow the prediction, whose `output` has such bands.
  std::vector<Filtering> filters(const std::vector<Band>& output) const;
};

/// A model applied to scenes of one kind, as plain data from which each device makes its kernel: the recipe's filters,
/// the prediction on each pixel, and a majority filter.
struct Classification {
  const Model* model = nullptr;
  std::vector<Band> scene_bands;  ///< those that stand for the model's, in its order
  MapRules rules;
  SearchKind search = SearchKind::packets;
  bool is_filtered = false;  ///< the scene's bands have been through the recipe's filters already

  Spatial spatial() const { return is_filtered ? Spatial() : model->recipe.spatial; }
  std::vector<Filtering> filters_before() const { return spatial().filters(scene_bands); }
  std::vector<Filtering> filters_after() const { return rules.filters(output_bands()); }
  int method_halo() const;
  /// The bands that the predictions are made from.
  std::vector<Band> input_bands() const { return spatial().bands_after(scene_bands); }

  MapCoding coding() const;

  /// The model's legend, with "Unclassified" if pixels can be rejected.
  Legend map_legend() const;

  /// The model's scaling, for values in this scene's units.
  Scaling scaling() const;

  std::vector<std::int32_t> class_ids() const;
  std::vector<Band> output_bands() const;

  /// Where the output bands of each class, or of each quantity, start.
  std::size_t first_listed_band() const {
    return model->quantities.empty() ? 1 + (rules.confidence ? 1 : 0) + (rules.distance ? 1 : 0) : 0;
  }

  /// Predictions go to `planes`, one for each output band. The kernel that writes them reads `ids` and `listed`, its
  /// own copies of `class_ids()` and of the planes from `first_listed_band()` on.
  math::Decider decider(std::span<void* const> planes, const std::int32_t* ids, float* const* listed) const;
};

}  // namespace geo
