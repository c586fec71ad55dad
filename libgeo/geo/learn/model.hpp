#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geo/core/labels.hpp"
#include "geo/core/matrix.hpp"
#include "geo/learn/scaling.hpp"
#include "geo/math/vote.hpp"

namespace geo {

/// The choices that shape a model.
struct Recipe {
  int k = 15;
  math::Metric metric = math::Metric::manhattan;
  ScaleKind scale = ScaleKind::standard;
  math::Weights weights = math::Weights::distance;

  bool operator==(const Recipe&) const = default;
};

/// A band of the training scene.
struct ModelBand {
  std::string name;
  int position = 0;  ///< among all the bands of that scene, from 0
  double scale = 1;
  double offset = 0;
  double low = 0;  ///< the samples' 1st and 99th percentiles, as stored
  double high = 0;
};

/// All that it takes to classify a scene.
struct Model {
  Recipe recipe;
  std::vector<ModelBand> bands;
  int scene_bands = 0;  ///< how many the training scene had, chosen or not
  Legend legend;
  Scaling scaling;
  Matrix samples;                      ///< scaled features
  std::vector<std::uint16_t> classes;  ///< of each sample, as an index into the legend
  std::vector<Witness> witnesses;

  /// How many samples each class has.
  std::vector<std::size_t> class_sizes() const {
    std::vector<std::size_t> sizes(legend.size());
    for (const std::uint16_t index : classes) ++sizes[index];
    return sizes;
  }
};

}  // namespace geo
