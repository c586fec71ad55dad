#pragma once

#include "geo/learn/model.hpp"
#include "geo/learn/samples.hpp"

namespace geo {

/// The scene that samples came from.
struct SampleOrigin {
  RasterInfo scene;
  std::vector<int> positions;  ///< of its bands, among all that its files have
  int all_bands = 0;
};

/// `recipe.k` is at most the number of samples.
Model train(const Samples& samples, const SampleOrigin& origin, const Recipe& recipe, Warnings& warnings);

}  // namespace geo
