#pragma once

#include "geo/core/labels.hpp"
#include "geo/core/matrix.hpp"
#include "geo/learn/recipe.hpp"

namespace geo {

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
  std::vector<std::size_t> class_sizes;  ///< how many samples each class had
  Scaling scaling;                       ///< of `inputs()`
  Matrix samples;                        ///< scaled features; only `knn` keeps them
  std::vector<std::uint16_t> classes;    ///< of each sample, as an index into the legend
  Buffer<float> parameters;              ///< what any other method has learnt, in a layout of its own
  std::optional<double> out_of_bag;      ///< a forest's accuracy on the samples that its trees left out
  std::vector<double> importances;       ///< of each feature, if the method tells
  std::vector<TrainingPoint> training_points;

  /// The training scene's bands after the recipe's filters.
  std::vector<Band> inputs() const;
  std::vector<std::string> feature_names() const;
  std::size_t sample_count() const;
};

}  // namespace geo
