#pragma once

#include "geo/features/step.hpp"
#include "geo/io/crs.hpp"
#include "geo/io/raster/grid_map.hpp"

namespace geo::io {

/// The elevation and the slope in degrees, on a scene's grid by nearest neighbour.
///
/// The slope is Horn's, as in gdaldem, and is taken on the DEM's own grid: resampled heights would be steps. gdaldem
/// itself would need the whole DEM at once, and has one scale for both axes, which is wrong for a DEM in degrees or on
/// an equal-area grid.
class Terrain final : public Step {
 public:
  /// `dem` has one band of heights in metres.
  Terrain(std::unique_ptr<RasterSource> dem, const RasterInfo& scene, Warnings& warnings);

  Tile read_where(const Tile& wanted) const override;
  StepRecord describe() const override { return {"terrain", {}, {dem_->describe()}}; }
  void report(Warnings& warnings) const override { dem_->report(warnings); }
  void exchange(Findings& findings) const override { dem_->exchange(findings); }

 private:
  void read_cell(const Window& cell, Tile& tile) const;

  std::unique_ptr<RasterSource> dem_;
  GridMap map_;
  std::unique_ptr<GroundSteps> steps_;
};

}  // namespace geo::io
