#pragma once

#include "geo/io/raster/image.hpp"

namespace geo::io {

/// Whether a raster holds measurements rather than classes. It does if it names and colours no classes, and either has
/// a scale, or has floats that landsift wrote or that are not all whole. With `most_classes`, so does one that shows
/// more values than that.
bool holds_quantities(const std::string& path, std::optional<double> nodata, std::optional<std::size_t> most_classes);

/// Bands of a raster as floats in physical units, each with NaN for its own nodata. A pixel is valid if all have a
/// value.
class QuantityMap final : public RasterSource {
 public:
  /// `bands` are by name or number, and empty for all. `nodata` counts besides the file's own.
  QuantityMap(const std::string& path, const std::vector<std::string>& bands, std::optional<double> nodata,
              Warnings& warnings);

  /// Every band has a name.
  const RasterInfo& info() const override { return info_; }
  Tile read(const Window& window) const override;
  void report(Warnings& warnings) const override { image_->report(warnings); }

 private:
  std::unique_ptr<Image> image_;
  RasterInfo info_;
};

}  // namespace geo::io
