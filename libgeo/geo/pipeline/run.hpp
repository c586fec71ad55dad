#pragma once

#include <functional>

#include "geo/pipeline/plan.hpp"

namespace geo {

/// How long each stage had work. Stages overlap, so these add up to more than the run took.
struct StageSeconds {
  double read = 0;
  double compute = 0;
  double write = 0;
};

/// For a job that writes its source's tiles as they are. The pipeline does not even copy them.
class Identity final : public Kernel {
 public:
  TileNeeds needs() const override { return {}; }
  Tile run(const Tile& input, const Window& /*output*/) const override { return input; }
};

/// The one way through: reads each tile of the plan with its halo, runs the kernel on it, and hands the results to
/// `write` one at a time in the plan's order. A few tiles are under way at once, and each stage spreads its own
/// work over all threads.
StageSeconds run_tiles(const RasterSource& source, const Kernel& kernel, const TilePlan& plan,
                       const std::function<void(Tile&)>& write, const Progress& progress = {});

/// Some tiles of a plan that follow each other.
struct Stretch {
  std::size_t first = 0;
  std::function<bool(std::size_t next)> ends_before;  ///< is asked before each is begun
};

StageSeconds run_tiles(const RasterSource& source, const Kernel& kernel, const TilePlan& plan, const Stretch& stretch,
                       const std::function<void(Tile&)>& write);

}  // namespace geo
