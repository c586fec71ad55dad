#pragma once

#include "geo/core/tile.hpp"
#include "geo/math/portable.hpp"

namespace geo {

/// A band of a tile, in host or device memory. The tile covers the halo of what is asked for or else ends where the
/// image does, so repeating the tile's edge is repeating the image's.
struct PlaneView {
  PixelType type = PixelType::uint8;
  const void* values = nullptr;
  const std::uint8_t* valid = nullptr;  ///< null if all are
  Window window;

  template <class T>
  GEO_HOST_DEVICE const T* as() const {
    return static_cast<const T*>(values);
  }
  GEO_HOST_DEVICE bool holds(int col, int row) const {
    return col >= window.col && col < window.end_col() && row >= window.row && row < window.end_row();
  }
  /// The offset of the nearest pixel is `row_start(row) + column(col)`.
  GEO_HOST_DEVICE int column(int col) const { return math::clamped(col - window.col, 0, window.width - 1); }
  GEO_HOST_DEVICE std::size_t row_start(int row) const {
    return static_cast<std::size_t>(math::clamped(row - window.row, 0, window.height - 1)) * window.width;
  }
  GEO_HOST_DEVICE bool valid_at(std::size_t offset) const { return !valid || valid[offset]; }
  GEO_HOST_DEVICE double at(std::size_t offset) const {
    return with_type(type, [&](auto zero) -> double { return as<decltype(zero)>()[offset]; });
  }
  /// NaN if it is invalid.
  GEO_HOST_DEVICE double cell(int col, int row) const {
    const std::size_t offset = row_start(row) + column(col);
    return valid_at(offset) ? at(offset) : NAN;
  }
};

inline PlaneView view_of(const Tile& tile, std::size_t band) {
  return {tile.bands[band].type(), tile.bands[band].bytes().data(), tile.mask_of(band), tile.window};
}

}  // namespace geo
