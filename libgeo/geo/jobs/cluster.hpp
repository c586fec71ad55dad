#pragma once

#include "geo/jobs/mapping/mapping.hpp"
#include "geo/learn/clusters.hpp"

namespace geo::jobs {

struct ClusterSceneOptions {
  JobOptions job;
  SceneSpec scene;
  ClusterOptions clusters;
  std::optional<std::size_t> max_samples = 200'000;  ///< none: all
  MapOptions map;
  std::string save_model;  ///< may be empty
};

struct ClusterResult {
  Clusters clusters;
  Signatures signatures;
  MapSummary map;
  double training_seconds = 0;
  double seconds = 0;
};

/// Maps a scene's spectral clusters, without labels.
ClusterResult cluster(Engine& engine, const ClusterSceneOptions& options);

}  // namespace geo::jobs
