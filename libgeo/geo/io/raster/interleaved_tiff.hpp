#pragma once

#include <memory>
#include <span>

#include "geo/core/raster.hpp"

namespace geo::io {

class CheckedBlocks;

/// Reads a pixel-interleaved TIFF with libtiff, for one thread at a time. GDAL walks through a whole block for each
/// band, and with 1,000 bands in uncompressed tiles a map then takes five times as long.
class InterleavedTiff {
 public:
  /// `raster` is how GDAL describes the file. `checked` may be null.
  InterleavedTiff(const std::string& path, const RasterInfo& raster, const CheckedBlocks* checked);
  ~InterleavedTiff();

  /// Copies `bands` of a `window` within one block to `planes`, whose rows are `pitch` apart, from `offset` on.
  /// False if the block is left to GDAL, since it is absent or damaged or its values need converting.
  bool read(const Window& window, std::span<const int> bands, std::span<Plane> planes, std::size_t offset,
            std::size_t pitch);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace geo::io
