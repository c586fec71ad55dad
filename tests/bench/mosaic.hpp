#pragma once

#include "geo/core/raster.hpp"

namespace bench {

/// A scene of any size, made of copies of a real one. So that no pixel repeats and none equals a sample, each copy
/// is resampled at a random shift of up to half a pixel, multiplied by a gain for each band (standard deviation 2%)
/// and given noise (standard deviation 1 for 8-bit bands, else 1% of the band's mean).
class Mosaic final : public geo::RasterSource {
 public:
  Mosaic(const geo::RasterSource& original, geo::Size size);

  const geo::RasterInfo& info() const override { return info_; }
  geo::Tile read(const geo::Window& window) const override;

 private:
  void fill(const geo::Window& part, geo::Tile& tile) const;

  geo::RasterInfo info_;
  geo::Tile original_;
  std::vector<double> noise_;
};

}  // namespace bench
