#pragma once

#include "geo/features/context/spatial.hpp"
#include "geo/features/step.hpp"
#include "geo/pipeline/chain.hpp"

namespace geo {

/// A scene as `spatial` leaves it, computed on the CPU and only where it is wanted. It serves to gather samples; in
/// mapping, the same filters are the first stages of the model's kernel, on its device.
class FilteredSource final : public Step {
 public:
  FilteredSource(const RasterSource& scene, const Spatial& spatial);

  Tile read_where(const Tile& wanted) const override;
  StepRecord describe() const override { return spatial_.on_top_of(scene_.describe()); }
  void report(Warnings& warnings) const override { scene_.report(warnings); }
  std::size_t bytes_to_read(const Window& window) const override;

 private:
  Window input_window(const Window& output) const {
    return intersection(filters_.input_window(output), info_.grid.window());
  }
  const RasterSource& scene_;
  Spatial spatial_;
  ChainKernel filters_;
};

}  // namespace geo
