#pragma once

#include <mutex>

#include "geo/features/composite/piece.hpp"
#include "geo/io/raster/aligned_raster.hpp"
#include "geo/io/raster/downloads.hpp"

namespace geo::io {

/// The blocks of a file that hold one of its bands, as a composite's grid sees them. GDAL decodes those that are not
/// plain DEFLATE.
class StoredFile final : public StoredRaster {
 public:
  /// Whether its bands have 8 or 16 bits, its rows and columns are the grid's, and only their values hide pixels.
  static bool suits(const AlignedRaster& raster);

  /// `raster` must outlive it.
  StoredFile(const AlignedRaster& raster, int band);

  const BlockLayout& layout() const override { return layout_; }
  Codec codec() const override { return coded() ? coded()->codec() : Codec(); }
  std::size_t coded_bytes(int block) const override { return coded() ? coded()->coded_bytes(block) : 0; }
  void expect(std::span<const int> blocks) const override;
  void fetch(std::span<const int> blocks, const UseCoded& use) const override;
  void decode(std::span<const int> blocks, std::span<std::uint8_t* const> targets) const override;

  /// Before a pass over `region` of the grid, row by row; or with none, before any other.
  void read_ahead_in(const Window& region) const;

  /// Where a band that its blocks hold lies within a pixel.
  int offset_of(int band) const { return layout_.samples == 1 ? 0 : band; }
  /// What its blocks under a window of the grid take when they are decoded.
  std::size_t bytes_under(const Window& window) const;
  PlacedRaster place_under(const Window& window) const;

 private:
  /// May be null.
  const CodedBlocks* coded() const;
  void decode_by_gdal(int block, std::uint8_t* target) const;

  const AlignedRaster& raster_;
  int band_;
  BlockLayout layout_;
  mutable std::once_flag has_looked_;
  mutable std::unique_ptr<CodedBlocks> coded_;
  std::unique_ptr<Downloads> downloads_;  // null unless it is DEFLATE on a server
};

}  // namespace geo::io
