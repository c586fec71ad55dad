#pragma once

#include <memory>
#include <string>
#include <vector>

#include "geo/core/error.hpp"
#include "geo/core/raster.hpp"

namespace geo::io {

/// Without values or bits, a raster hides the pixels where it is 0, nodata or absent, unless it is a known quality
/// layer. Polygons count as 1 inside and 0 outside.
struct MaskSpec {
  std::string path;
  std::vector<double> values;  ///< that hide a pixel
  std::vector<int> bits;       ///< any of which does, counted from 0
  std::string band;            ///< by number or name; without a path, one of the scene's
};

class Mask {
 public:
  virtual ~Mask() = default;
  /// Clears `valid` where the mask hides a pixel.
  virtual void apply(Tile& tile) const = 0;
  virtual std::size_t decoder_bytes() const { return 0; }
  /// Whether it marks out an area of interest, rather than bad pixels.
  virtual bool is_outline() const { return false; }
  /// Once the whole scene has been read, warns if the mask does not seem to do what was meant.
  virtual void report(Warnings& warnings) const = 0;
};

std::unique_ptr<Mask> open_mask(const MaskSpec& spec, const RasterInfo& scene, Warnings& warnings);

}  // namespace geo::io
