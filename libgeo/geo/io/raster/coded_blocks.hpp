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

/// The blocks that hold `band` of a TIFF, which GDAL describes as `raster`. Null unless they are DEFLATE, and inflate
/// to the very values that GDAL gives.
std::unique_ptr<CodedBlocks> find_deflate_blocks(const std::string& path, const RasterInfo& raster, int band,
                                                 const BlockLayout& layout);

/// The tiles of a lossless JPEG 2000 file. Null unless it has one unsigned band, and they are the blocks of `layout`.
std::unique_ptr<CodedBlocks> find_jpeg_2000_tiles(const std::string& path, const BlockLayout& layout);

/// Inflates so many rows, and undoes their differences. False if they are damaged.
bool inflate_block(std::span<const std::uint8_t> coded, const BlockLayout& layout, Codec codec, int rows,
                   std::uint8_t* values);

/// The `UnreadableError` for such a block.
[[noreturn]] void refuse_block(const std::string& path, const Window& block);

}  // namespace geo::io
