#pragma once

#include "geo/learn/classification.hpp"

// The vectorised parts of classifying. Each works on `count` pixels of a tile from `first` on, with the best
// instruction set of this CPU.
namespace geo::cpu {

/// A row of features for each pixel.
void make_feature_rows(const Scaling& scaling, const Tile& tile, std::size_t first, int count, float* rows);

struct PredictionJob {
  const Model* model;
  const Scaling* scaling;
  const Tile* tile;
  math::Decider decider;
};

/// For a `CostMethod`.
void predict_by_costs(const PredictionJob& job, std::size_t first, int count);
void predict_by_forest(const PredictionJob& job, std::size_t first, int count);

}  // namespace geo::cpu
