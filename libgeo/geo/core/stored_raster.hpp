#pragma once

#include <functional>
#include <memory>
#include <span>

#include "geo/core/pixel_type.hpp"
#include "geo/core/window.hpp"

namespace geo {

/// The values of a block, row by row, in the memory of the device that works on them.
using BlockValues = std::shared_ptr<const std::uint8_t>;

/// How a file's blocks lie. They are numbered row by row, and those at an edge have the full size in memory.
struct BlockLayout {
  Size raster;
  Size block;
  PixelType type = PixelType::uint8;
  int samples = 1;  ///< the bands in a block, which lie pixel by pixel

  int across() const { return divide_up(raster.width, block.width); }
  int count() const { return across() * divide_up(raster.height, block.height); }
  std::size_t row_bytes() const { return size_of(type) * samples * block.width; }
  std::size_t block_bytes() const { return row_bytes() * block.height; }
  /// Its pixels in the raster.
  Window window_of(int number) const {
    return intersection({0, 0, raster.width, raster.height},
                        {number % across() * block.width, number / across() * block.height, block.width, block.height});
  }
};

/// How blocks are coded, for a decoder that is not the file's own.
struct Codec {
  enum class Kind : std::uint8_t {
    other,
    deflate,   ///< a block is a zlib stream
    jpeg_2000  ///< a block is a lossless code stream whose other tiles are empty
  };

  Kind kind = Kind::other;
  bool is_differenced = false;    ///< each value is stored less the one on its left
  bool has_short_strips = false;  ///< the last block has only the rows that are in the raster
};

/// A file's values block by block, past any cache. Any threads may use it at once.
class StoredRaster {
 public:
  virtual ~StoredRaster() = default;

  virtual const BlockLayout& layout() const = 0;
  virtual Codec codec() const = 0;

  /// At least the size of what `fetch` gives.
  virtual std::size_t coded_bytes(int block) const = 0;

  /// Says that these blocks of one window will be fetched or decoded soon. It does not wait.
  virtual void expect(std::span<const int> blocks) const = 0;

  /// Calls `use` for each of `blocks` with its position among them and its coded bytes. It passes over those that are
  /// absent or cannot be read, since `decode` knows what to make of them.
  using UseCoded = std::function<void(std::size_t position, std::span<const std::uint8_t> coded)>;
  virtual void fetch(std::span<const int> blocks, const UseCoded& use) const = 0;

  /// Decodes each block on this thread. One that is damaged is an `UnreadableError`.
  virtual void decode(std::span<const int> blocks, std::span<std::uint8_t* const> targets) const = 0;

  /// The rows that a block has when it is decoded.
  int rows_of(int block) const {
    return codec().has_short_strips ? layout().window_of(block).height : layout().block.height;
  }
};

}  // namespace geo
