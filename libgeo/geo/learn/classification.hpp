#pragma once

#include <optional>
#include <span>

#include "geo/learn/model.hpp"
#include "geo/math/decider.hpp"
#include "geo/search/search.hpp"

namespace geo {

/// A model applied to scenes of one kind, as plain data from which each device makes its kernel: the recipe's filters,
/// the prediction on each pixel, and a majority filter. The kernel's bands are the map, then the confidence, the
/// distance and the probabilities that are asked for. With a model of quantities they are the estimates, and then
/// their deviations if those are asked for.
struct Classification {
  const Model* model = nullptr;
  std::vector<Band> scene_bands;  ///< those that stand for the model's, in its order
  SearchKind search = SearchKind::packets;
  bool confidence = false;
  bool distance = false;
  bool probabilities = false;
  std::optional<float> reject_distance;
  std::optional<float> min_confidence;
  int majority = 0;  ///< the side of its window, or 0
  bool deviations = false;

  std::vector<Filtering> filters_before() const { return model->recipe.spatial.filters(scene_bands); }
  std::vector<Filtering> filters_after() const;
  /// The bands that the predictions are made from.
  std::vector<Band> input_bands() const { return model->recipe.spatial.bands_after(scene_bands); }

  MapCoding coding() const;

  /// The model's legend, with "Unclassified" if pixels can be rejected.
  Legend map_legend() const;

  /// The model's scaling, for values in this scene's units.
  Scaling scaling() const;

  std::vector<std::int32_t> class_ids() const;
  std::vector<Band> output_bands() const;

  /// Where the output bands of each class, or of each quantity, start.
  std::size_t first_listed_band() const {
    return model->quantities.empty() ? 1 + (confidence ? 1 : 0) + (distance ? 1 : 0) : 0;
  }

  /// Predictions go to `planes`, one for each output band. The kernel that writes them reads `ids` and `listed`, its
  /// own copies of `class_ids()` and of the planes from `first_listed_band()` on.
  math::Decider decider(std::span<void* const> planes, const std::int32_t* ids, float* const* listed) const;
};

}  // namespace geo
