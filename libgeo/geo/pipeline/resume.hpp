#pragma once

#include "geo/core/findings.hpp"
#include "geo/pipeline/run.hpp"

namespace geo {

/// How far a pass had come, with no tile under way.
struct Checkpoint {
  Size tile;
  std::size_t first = 0;  ///< the tiles from this one to the end have been kept
  std::size_t end = 0;
  std::string findings;  ///< of all the tiles before the end
};

/// Where the finished tiles of a pass outlast its process. It may fail to keep them, and then says nothing.
class TileLog {
 public:
  virtual ~TileLog() = default;

  /// The latest of an earlier run of the same job, if all its tiles are whole.
  virtual std::optional<Checkpoint> recall() = 0;
  /// Hands over the tiles of that checkpoint in turn. Later ones are added after them.
  virtual void replay(const std::function<void(Tile&)>& write) = 0;

  virtual void add(const Tile& tile) = 0;
  /// The tiles that have been added are those of `checkpoint`.
  virtual void secure(const Checkpoint& checkpoint) = 0;
};

struct Resuming {
  TileLog* log = nullptr;
  double seconds_between_checkpoints = 20;
  std::function<void(Findings&)> other_findings;  ///< beside the source's; may be empty
};

struct ResumedRun {
  StageSeconds stages;
  std::size_t taken_over = 0;  ///< pixels, from an earlier run
};

/// As `run_tiles`, but a long pass keeps its tiles, and takes over those that an earlier run has kept.
ResumedRun resume_tiles(const RasterSource& source, const Kernel& kernel, TilePlan plan,
                        const std::function<void(Tile&)>& write, const Progress& progress, const Resuming& resuming);

}  // namespace geo
