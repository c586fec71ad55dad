#pragma once

#include <span>
#include <vector>

#include "geo/core/matrix.hpp"
#include "geo/learn/methods/random_forest/forest.hpp"

namespace geo {

/// Each value of the samples as its rank within its feature, so that a histogram's bins are about equally full.
class RankedSamples {
 public:
  explicit RankedSamples(const Matrix& samples);

  std::size_t features() const { return values_.size(); }
  const std::int32_t* row(std::size_t index) const { return &ranks_[index * features()]; }

  /// A threshold that parts two ranks.
  float between(int feature, std::int32_t low, std::int32_t high) const;

 private:
  std::vector<std::vector<float>> values_;  // the distinct ones of each feature, in rising order
  Buffer<std::int32_t> ranks_;
};

/// What one tree learns of each sample: either its class, or its value of one quantity.
struct TreeTargets {
  std::span<const std::uint16_t> classes;
  std::vector<float> values;

  std::size_t rows() const { return classes.size() + values.size(); }
  std::uint16_t class_of(std::size_t row) const { return classes.empty() ? 0 : classes[row]; }
};

struct GrownTree {
  Buffer<TreeNode> nodes;
  std::vector<bool> in_bag;
  std::vector<double> importances;
};

GrownTree grow_tree(const Model& model, const RankedSamples& samples, const TreeTargets& targets, std::uint64_t seed);

}  // namespace geo
