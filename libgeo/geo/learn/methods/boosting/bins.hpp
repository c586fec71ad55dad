#pragma once

#include <array>

#include "geo/learn/methods/boosting/boosted_trees.hpp"

namespace geo {

/// Cuts a feature's range at some thresholds. A value's bin is the number of them that it exceeds.
class Bins {
 public:
  /// They are finite, rising, and no more than `BoostedTrees::most_thresholds`.
  explicit Bins(std::span<const float> thresholds);

  /// Up to `most` bins with about as many of `values` in each.
  static Bins of_quantiles(std::vector<float> values, std::size_t most);

  int count() const { return count_; }
  /// The one above this bin.
  float threshold(int bin) const { return thresholds_[bin]; }
  void find(std::span<const float> values, std::uint8_t* bins) const;

 private:
  int count_;
  std::array<float, BoostedTrees::most_thresholds> thresholds_;  // infinite after the last
};

/// Each feature's different thresholds, rising.
std::vector<std::vector<float>> thresholds_of(const Model& model);

}  // namespace geo
