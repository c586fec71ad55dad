#pragma once

#include <span>

#include "geo/learn/methods/random_forest/split_search.hpp"

namespace geo {

/// Finds the split that lowers the squared error most. It keeps its memory from one node to the next.
class QuantitySplitSearch {
 public:
  /// `residuals` are the samples' values less the node's mean, times their copies. No trial may be constant.
  Split find(const NodeSamples& node, std::span<const double> residuals);

 private:
  /// The samples that have one rank.
  struct Level {
    double residual = 0;
    std::int32_t copies = 0;
    std::int32_t rank = 0;
  };

  // Both leave the levels of one trial in rising order.
  void count_levels(const NodeSamples& node, std::span<const std::int32_t> ranks, std::span<const double> residuals,
                    std::int32_t lowest, std::int32_t highest);
  void sort_levels(const NodeSamples& node, std::span<const std::int32_t> ranks, std::span<const double> residuals);

  std::vector<Level> levels_;
  Buffer<std::uint64_t> entries_;
  Buffer<std::uint64_t> sorting_;
};

}  // namespace geo
