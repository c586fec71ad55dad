#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "geo/core/raster.hpp"
#include "geo/learn/model.hpp"
#include "geo/learn/search.hpp"
#include "geo/math/verdict_planes.hpp"

namespace geo {

/// A model applied to one scene, as plain data from which each device makes its kernel.
/// The kernel's bands are the map, then the confidence, the distance and the probabilities that are asked for.
struct Classification {
  const Model* model = nullptr;
  std::vector<Band> scene_bands;  ///< those that stand for the model's, in its order
  SearchKind search = SearchKind::packets;
  bool confidence = false;
  bool distance = false;
  bool probabilities = false;
  std::optional<float> reject_distance;

  SearchSpec search_spec() const { return {search, model->recipe.metric, model->recipe.k}; }
  MapCoding coding() const { return choose_coding(model->legend, reject_distance.has_value()); }

  /// The model's legend, with "Unclassified" if pixels can be rejected.
  Legend map_legend() const;

  /// The model's scaling, for values in this scene's units.
  std::vector<math::FeatureRule> feature_rules() const;

  std::vector<std::int32_t> class_ids() const;
  std::vector<Band> output_bands() const;

  /// Where the probabilities start among the output bands.
  std::size_t first_probability() const { return 1 + (confidence ? 1 : 0) + (distance ? 1 : 0); }

  /// Verdicts go to `planes`, one for each output band. The kernel that writes them reads `ids` and `shares`, its
  /// own copies of `class_ids()` and of the planes from `first_probability()` on.
  math::VerdictPlanes verdict_planes(std::span<void* const> planes, const std::int32_t* ids,
                                     float* const* shares) const;
};

}  // namespace geo
