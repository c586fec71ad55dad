#pragma once

#include <memory>

#include "geo/features/index/index.hpp"
#include "geo/features/step.hpp"

namespace geo {

/// Which of a scene's bands are features, and the indices that follow them.
struct IndexPlan {
  std::size_t features = 0;  ///< the first so many bands; the others only serve the indices
  std::vector<Index> indices;
  std::vector<std::vector<int>> operands;  ///< for each index, the band of each of its variables
};

/// A scene with its indices. The bands that it keeps stay as they are stored.
class IndexedSource final : public Step {
 public:
  IndexedSource(std::unique_ptr<RasterSource> scene, std::shared_ptr<const IndexPlan> plan, Gaps gaps);

  Tile read_where(const Tile& wanted) const override;
  StepRecord describe() const override;
  void report(Warnings& warnings) const override { scene_->report(warnings); }
  void exchange(Findings& findings) const override { scene_->exchange(findings); }

 private:
  void compute(Tile& tile, std::size_t begin, std::size_t end, std::vector<Plane>& results) const;

  std::unique_ptr<RasterSource> scene_;
  std::shared_ptr<const IndexPlan> plan_;
  Gaps gaps_;
};

}  // namespace geo
