#pragma once

// Where the blocks of a file lie, in the formats that are decoded without GDAL.

#include "geo/core/raster.hpp"
#include "geo/core/stored_raster.hpp"

namespace geo::io {

/// As in `StoredRaster`.
class CodedBlocks {
 public:
  virtual ~CodedBlocks() = default;

  virtual Codec codec() const = 0;
  virtual std::size_t coded_bytes(int block) const = 0;
  virtual void fetch(std::span<const int> blocks, const StoredRaster::UseCoded& use) const = 0;
};

inline BlockLayout block_layout(const RasterInfo& raster, bool is_interleaved) {
  return {raster.grid.size(), raster.block, raster.bands[0].type,
          is_interleaved ? static_cast<int>(raster.bands.size()) : 1};
}

/// The blocks of some planes of a TIFF, which GDAL describes as `raster`. A plane is a band, or all bands if they are
/// interleaved. Null unless they are DEFLATE, and inflate to the very values that GDAL gives.
std::unique_ptr<CodedBlocks> find_deflate_blocks(const std::string& path, const RasterInfo& raster,
                                                 const BlockLayout& layout, int first_plane, int planes);

/// The tiles of a lossless JPEG 2000 file. Null unless it has one unsigned band, and they are the blocks of `layout`.
std::unique_ptr<CodedBlocks> find_jpeg_2000_tiles(const std::string& path, const BlockLayout& layout);

/// Also undoes its differences. One that is damaged is an `UnreadableError`.
void inflate_block(const std::string& path, std::span<const std::uint8_t> coded, const BlockLayout& layout, Codec codec,
                   int block, std::uint8_t* values);

}  // namespace geo::io
