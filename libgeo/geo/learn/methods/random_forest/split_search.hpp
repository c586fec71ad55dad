#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "geo/core/buffer.hpp"

namespace geo {

/// The search reads and writes whole vectors, so its arrays are this much longer than their contents.
inline constexpr std::size_t spare_lanes = 16;

/// A node with more classes is sorted, since histograms and counting take a pass for each class.
inline constexpr std::size_t most_classes = 32;

/// Of the histogram of so many samples.
inline std::size_t most_bins(std::size_t samples) { return std::min<std::size_t>(2048, 5 * std::sqrt(samples)); }

/// Samples in the order of their classes. Only the classes of their node are numbered.
struct SamplesByClass {
  Buffer<std::int32_t> copies;     ///< how often the bootstrap drew each
  std::vector<std::int32_t> ends;  ///< where each class ends

  std::size_t count() const { return ends.back(); }
};

/// The samples of a node, and the ranks of their values in the features that it tries.
struct NodeSamples : SamplesByClass {
  std::vector<std::int32_t> totals;  ///< the copies of each class
  std::vector<Buffer<std::int32_t>> ranks;
  std::size_t tried = 0;
};

struct Split {
  int trial = 0;         ///< which of the features tried
  std::int32_t low = 0;  ///< the ranks on either side
  std::int32_t high = 0;
  double gain = 0;  ///< the fall of Gini impurity or of the variance, times the node's size
};

/// Of the ranks in one trial.
struct Histogram {
  std::size_t trial = 0;
  std::int32_t lowest = 0;
  int shift = 0;
  std::size_t bins = 0;
  std::vector<std::int32_t> below;  ///< class by class, the copies below each edge
  std::vector<double> bounds;       ///< on the scores of each bin's splits

  std::size_t pitch() const { return bins + spare_lanes; }
  std::int32_t edge(std::size_t bin) const { return lowest + static_cast<std::int32_t>(bin << shift); }
};

/// Memory that one search after another works in.
struct SplitScratch {
  SplitScratch(std::size_t most_samples, std::size_t most_trials);

  std::vector<Histogram> histograms;
  SamplesByClass chosen;
  Buffer<std::int32_t> ranks;  // of those
  Buffer<std::uint64_t> entries;
  Buffer<std::uint64_t> sorting;
  std::vector<std::int64_t> left;
};

/// The split of the greatest gain; of equals, the lowest of the first trial. No trial may be constant.
Split find_split(const NodeSamples& node, SplitScratch& scratch);

}  // namespace geo
