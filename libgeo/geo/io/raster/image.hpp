#pragma once

#include "geo/io/output/raster_writer.hpp"
#include "geo/io/raster/scene.hpp"

namespace geo::io {

/// Bands of one raster, each with its own nodata: its tiles have no common mask.
class Image final : public RasterSource {
 public:
  /// `stack` is of one file. `nodata` counts besides the file's own.
  Image(BandStack stack, const std::vector<int>& chosen, std::optional<double> nodata, Warnings& warnings);
  ~Image() override;

  const RasterInfo& info() const override { return info_; }
  Tile read(const Window& window) const override;
  void report(Warnings& warnings) const override;

  /// Whether it has a palette or class names.
  bool has_legend() const;

  /// How to store `bands`, made of this image's, so that their values and their nodata stay apart. A GeoTIFF has one
  /// type and one nodata value, so bands that differ in either become floats.
  RasterLayout layout_for(const Grid& grid, std::vector<Band> bands) const;

 private:
  RasterInfo info_;
  bool colour_ = false;
  bool masked_ = false;
  std::unique_ptr<AlignedRaster> raster_;
};

}  // namespace geo::io
