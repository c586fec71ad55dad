#pragma once

#include "geo/learn/fit.hpp"
#include "geo/search/search.hpp"

namespace geo {

/// ISODATA's thresholds. Lengths are in units of the features' root mean variance, which is 1 once standardised.
struct Isodata {
  double split_deviation = 0;  ///< a cluster wider than this along some feature is split
  double merge_distance = 0;   ///< two centres nearer than this are merged
  double least_share = 0;      ///< a cluster with fewer of the samples is dissolved
};

struct ClusterOptions {
  int count = 0;  ///< ISODATA starts from this, and ends with half to twice as many
  ScaleKind scale = ScaleKind::standard;
  std::optional<Isodata> isodata;
  std::uint64_t seed = 0;

  int most_clusters() const { return isodata ? 2 * count : count; }
};

struct Clusters {
  Model model;         ///< `min-distance`, with clusters numbered from 1, the darkest first
  double inertia = 0;  ///< the samples' mean squared distance to their centres
};

/// Gives `samples` their clusters as classes.
Clusters find_clusters(Dataset& samples, const TrainingScene& origin, const ClusterOptions& options,
                       const SearchChoice& search, Warnings& warnings);

/// The most that it takes, with the samples: those, two scaled copies, and some numbers for each.
inline std::size_t clustering_bytes(std::size_t samples, std::size_t bands) {
  return 3 * Dataset::bytes_for({samples, static_cast<int>(bands)});
}

}  // namespace geo
