#pragma once

#include <memory>

#include "geo/core/kernel.hpp"
#include "geo/core/raster.hpp"

namespace geo {

/// A scene as filters would leave it, computed only where it is wanted.
class FilteredSource final : public RasterSource {
 public:
  /// `filters` make `bands` of the scene's, and accept a tile that covers more than their input window.
  FilteredSource(const RasterSource& scene, std::unique_ptr<Kernel> filters, std::vector<Band> bands);

  const RasterInfo& info() const override { return info_; }
  Tile read(const Window& window) const override;
  Tile read_where(const Tile& wanted) const override;
  void report(Warnings& warnings) const override { scene_.report(warnings); }
  std::size_t bytes_to_read(const Window& window) const override;

 private:
  Window input_window(const Window& output) const {
    return intersection(filters_->input_window(output), info_.grid.window());
  }
  const RasterSource& scene_;
  std::unique_ptr<Kernel> filters_;
  RasterInfo info_;
};

}  // namespace geo
