#pragma once

// What a composite takes from one acquisition for one window: blocks of values, and where its pixels lie in them.

#include <optional>
#include <vector>

#include "geo/core/block_cache.hpp"
#include "geo/core/raster.hpp"

namespace geo {

/// Where a column or a row lies. A pixel's block is the sum of its column's and its row's, and so is its offset there.
struct BlockPlace {
  int block = 0;
  int offset = 0;  ///< in values

  bool operator==(const BlockPlace&) const = default;
};

/// The blocks of a raster that lie under a window of the composite.
struct PlacedRaster {
  /// How the values of neighbouring columns lie in a block.
  enum class Spacing : std::uint8_t { consecutive, doubled, other };

  struct Block {
    int number = 0;           ///< in the stored raster
    Window serves;            ///< pixels of the composite
    bool is_used_up = false;  ///< it serves no others
  };

  const StoredRaster* stored = nullptr;  ///< null if its values are in hand from the start
  PixelType type = PixelType::uint8;
  Window window;  ///< the part that it covers
  std::vector<BlockPlace> cols;
  std::vector<BlockPlace> rows;
  Spacing spacing = Spacing::consecutive;
  int row_values = 0;  ///< from one row of a block to the next
  std::vector<Block> blocks;
  std::vector<BlockValues> values;  ///< for each block; null if no valid pixel lies on it
  bool is_mask = false;             ///< so it is read first, and a block of a band that it hides is never decoded
};

/// `cols` and `rows` are the raster's for each of the window's, or -1 beyond it. They only rise, or only fall.
PlacedRaster place(const StoredRaster& raster, const Window& window, std::span<const int> cols,
                   std::span<const int> rows);

/// A band of a piece's raster.
struct BandPlace {
  int raster = 0;
  int offset = 0;  ///< within a pixel
};

struct PieceBand {
  BandPlace sample;
  double scale = 1;
  double offset = 0;
  std::vector<int> nodata;  ///< up to three; a pixel that has one of them is not valid
};

/// It keeps the pixels that it does not cover.
struct PieceMask {
  BandPlace sample;
  std::span<const std::uint8_t> keeps;  ///< 1 or 0 for each code of its type, which is unsigned
};

/// The part of an acquisition that lies in a window. All of its bands cover that part.
struct LayerPiece {
  Window window;
  int period = 0;
  int acquisition = 0;         ///< its tiles follow each other, and the first that has a value counts
  Buffer<std::uint8_t> valid;  ///< before its masks and its nodata; empty for the pixels that are wanted
  std::shared_ptr<std::uint8_t> valid_on_device;  ///< the same, once a GPU has taken it
  std::vector<PlacedRaster> rasters;
  std::vector<PieceMask> masks;
  std::vector<PieceBand> bands;
  std::vector<int> fills;              ///< the same, if every band has it
  std::function<void(int)> note_fill;  ///< is told of each that is found
  bool has_indices = false;            ///< or else they are still to be computed from its bands
};

/// Of a tile of features that has been read already, each of whose planes becomes one block.
LayerPiece piece_of(Tile tile, std::span<const Band> bands);

/// Adds those blocks of the piece's masks, or else of its bands, that serve a window which `is_wanted`.
void request_blocks(LayerPiece& piece, bool of_masks, bool with_halo,
                    const std::function<bool(const Window&)>& is_wanted, std::vector<BlockRequest>& requests);

/// Requests for one raster that follow each other, cut into parts of up to about so many decoded bytes.
std::vector<std::span<BlockRequest>> by_raster(std::span<BlockRequest> requests, std::size_t most_bytes);
std::vector<int> blocks_of(std::span<const BlockRequest> requests);

/// A scene that can also hand over its files' blocks, and leave all work on their pixels to a compositor.
class StoredScene {
 public:
  virtual ~StoredScene() = default;

  /// What the blocks under `window` take when they are decoded. None if the scene must be read as a source.
  virtual std::optional<std::size_t> stored_bytes(const Window& window) const = 0;
  /// Of `part` of the window of `wanted`. None of its blocks is decoded yet, and its window may be empty.
  virtual LayerPiece stored_piece(const Tile& wanted, const Window& part) const = 0;
};

}  // namespace geo
