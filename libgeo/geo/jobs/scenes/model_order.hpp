#pragma once

#include "geo/core/raster.hpp"
#include "geo/learn/model.hpp"

namespace geo::jobs {

/// Puts the bands that a scene's steps make in a model's order. Each function gives their positions.
struct ModelOrder {
  const Model& model;
  const std::string& model_name;
  const RasterInfo& scene;
  Warnings& warnings;

  /// For a model that knows no steps. The first `optional` bands may be left over, and the others must be the model's.
  std::vector<int> among_computed(std::size_t optional) const;

  /// The last `count` bands, of extra rasters, go by their names. Those of other names take the places that are left.
  std::vector<int> of_extras(std::size_t count) const;

  /// Bands that lay in one file in training may now be of two sensors, or the reverse, and then come in another order.
  std::vector<int> of_sensors(std::size_t sensors) const;
};

}  // namespace geo::jobs
