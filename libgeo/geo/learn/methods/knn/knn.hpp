#pragma once

#include "geo/learn/method.hpp"

namespace geo {

struct NearestNeighbours {
  static constexpr Method about{.name = "knn", .searches = true, .probabilities = true};

  static void fit(Model& /*model*/, Warnings& /*warnings*/) {}
  static bool is_sound(const Model& model) { return model.parameters.empty(); }
};

}  // namespace geo
