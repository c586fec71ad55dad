#pragma once

#include <mutex>

#include "geo/io/raster/coded_blocks.hpp"

namespace geo::io {

/// Inflates the blocks of a DEFLATE GeoTIFF in GDAL's place. libtiff takes a block that inflates to too many bytes for
/// a whole one, and about half of all damage does that. Any threads may use it at once.
class CheckedBlocks {
 public:
  /// `raster` is how GDAL describes the file. Both must outlive it.
  CheckedBlocks(const std::string& path, const RasterInfo& raster, bool is_interleaved);

  /// Puts the blocks of `bands` under `window` into the cache of a `GDALDatasetH`, where they are missing.
  void fill_cache(void* dataset, const Window& window, std::span<const int> bands) const;

  /// Inflates a block of an interleaved file. False if it is left to GDAL.
  bool decode(int block, std::uint8_t* values) const;

 private:
  /// Those of all bands, one band after another. Null if they are left to GDAL.
  const CodedBlocks* coded() const;
  void inflate(int block, std::span<const std::uint8_t> bytes, std::uint8_t* values) const;

  const std::string& path_;
  const RasterInfo& raster_;
  BlockLayout layout_;
  mutable std::once_flag has_looked_;
  mutable std::unique_ptr<CodedBlocks> coded_;
};

}  // namespace geo::io
