#pragma once

// Pixels in a caller's memory, in whatever layout they have there.

#include "geo/core/raster.hpp"

namespace geo::arrays {

/// One band, in memory that it does not own. Strides are in bytes, and may be negative or leave values unaligned.
struct PlaneView {
  std::byte* data = nullptr;
  PixelType type = PixelType::float32;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t col_stride = 0;
  bool is_int64 = false;  ///< no tile has that type, so `type` is float64

  std::byte* at(int col, int row) const { return data + row * row_stride + col * col_stride; }
};

/// An image, or a table as an image of one row with a band for each column.
struct Array {
  std::string name;  ///< how messages refer to it
  Size size;
  std::vector<PlaneView> bands;
  std::optional<PlaneView> mask;  ///< bytes that are not 0 where a pixel is hidden
  std::optional<double> nodata;
  bool is_table = false;       ///< then a row without data is an `InputError`
  bool has_zero_fill = false;  ///< 0 in every band is nodata, as it is in a scene

  Window window() const { return {0, 0, size.width, size.height}; }
};

/// A pixel is valid where it is not hidden, and all its bands are finite and not nodata.
class ArraySource final : public RasterSource {
 public:
  /// `bands` give the names and units; the types are the array's. It refers to `array`.
  ArraySource(const Array& array, std::vector<Band> bands);

  const RasterInfo& info() const override { return info_; }
  Tile read(const Window& window) const override;

 private:
  const Array& array_;
  RasterInfo info_;
};

/// Copies the tile's bands from `first_band` on to their places in `planes`, with `nodata` where it is not valid.
void write_tile(const Tile& tile, std::size_t first_band, std::span<const PlaneView> planes, double nodata);

}  // namespace geo::arrays
