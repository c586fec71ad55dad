#pragma once

#include <memory>

#include "geo/core/error.hpp"
#include "geo/core/raster.hpp"

namespace geo::io {

class Mask {
 public:
  virtual ~Mask() = default;

  /// Clears `valid` where the mask hides a pixel.
  virtual void apply(Tile& tile) const = 0;

  virtual std::size_t decoder_bytes() const { return 0; }
};

/// Hides the pixels where the file is one of `values`; without values, where it is 0, nodata or absent.
/// Polygons count as 1 inside and 0 outside.
std::unique_ptr<Mask> open_mask(const std::string& path, const std::vector<double>& values, const RasterInfo& scene,
                                Warnings& warnings);

}  // namespace geo::io
