#pragma once

#include "geo/commands/batch/batch.hpp"

namespace geo::commands {

struct BatchScene {
  std::string path;
  std::string name;  ///< of its map, without the extension
};

/// The scenes of this shard. Two scenes with the same name are a `UsageError`, whichever shards they fall to.
std::vector<BatchScene> list_scenes(const BatchOptions& options);

}  // namespace geo::commands
