#pragma once

#include "geo/core/raster.hpp"

namespace geo {

/// A tile without bands, in which every pixel is wanted.
inline Tile all_of(const Window& window) {
  Tile wanted(window, {});
  std::ranges::fill(wanted.valid, 1);
  return wanted;
}

/// A band that is computed. Its values are physical, and NaN where they are missing.
inline Band computed_band(std::string name) {
  return {.name = std::move(name), .type = PixelType::float32, .nodata = std::numeric_limits<double>::quiet_NaN()};
}

/// What a source does with a pixel that lacks some of its bands. A classifier needs them all, and a file need not.
enum class Gaps { hide_pixel, keep };

/// A node of the tree that makes features: a source that is made from others, and computes only the pixels that are
/// wanted. It starts from the `info` of its input, and adds its bands and the memory that it needs. The root's `info`
/// is thus the sum by which a job plans its tiles, and forecasts its memory.
class Step : public RasterSource {
 public:
  const RasterInfo& info() const final { return info_; }
  Tile read(const Window& window) const final { return read_where(all_of(window)); }
  Tile read_where(const Tile& wanted) const override = 0;
  StepRecord describe() const override = 0;

 protected:
  explicit Step(RasterInfo info) : info_(std::move(info)) {}

  RasterInfo info_;
};

}  // namespace geo
