#pragma once

// Runs of pixels out of a placed raster, on the CPU. Once inlined, these take the instruction set of their caller.

#include "geo/features/composite/piece.hpp"
#include "geo/math/portable.hpp"

namespace geo::cpu {

/// The rows of `window`, in parts of up to so many pixels.
inline std::vector<Window> runs_of(const Window& window, int pixels) {
  std::vector<Window> runs = cut({0, 0, window.width, window.height}, {pixels, 1});
  for (Window& run : runs) run = {window.col + run.col, window.row + run.row, run.width, 1};
  return runs;
}

/// As every other row of a band with half the resolution does.
inline bool repeats_row_above(const PlacedRaster& raster, int row) {
  const BlockPlace* place = &raster.rows[row - raster.window.row];
  return place->block == place[-1].block && place->offset == place[-1].offset;
}

template <class T>
GEO_INLINE void double_each(const T* __restrict from, int count, T* __restrict to) {
  for (int i = 0; i < count; ++i) to[2 * i] = to[2 * i + 1] = from[i];
}

/// The stored values of `run`, which is part of a row that the raster covers. They are either in their block or in
/// `scratch`. Those of a block that was not needed are 0.
template <class T>
GEO_INLINE const T* stored_run(const PlacedRaster& raster, int sample, const Window& run, T* scratch) {
  const BlockPlace row = raster.rows[run.row - raster.window.row];
  const BlockPlace* cols = &raster.cols[run.col - raster.window.col];
  for (int first = 0, end = 0; first < run.width; first = end) {
    const auto is_in_block = [&](const BlockPlace& col) { return col.block == cols[first].block; };
    end = is_in_block(cols[run.width - 1]) ? run.width
                                           : std::partition_point(cols + first, cols + run.width, is_in_block) - cols;
    const auto* block = reinterpret_cast<const T*>(raster.values[row.block + cols[first].block].get());
    if (!block) {
      std::fill(scratch + first, scratch + end, T{});
      continue;
    }
    const T* values = block + row.offset + sample;
    // The run below is wanted soon, and a year has too many blocks for the processor to see that.
    if (raster.spacing != PlacedRaster::Spacing::other)
      fetch_ahead(values + raster.row_values + cols[first].offset,
                  (cols[end - 1].offset - cols[first].offset + 1) * sizeof(T));
    if (raster.spacing == PlacedRaster::Spacing::consecutive) {
      if (end - first == run.width) return values + cols[0].offset;
      std::copy_n(values + cols[first].offset, end - first, scratch + first);
    } else if (raster.spacing == PlacedRaster::Spacing::doubled && end - first > 2) {
      const int paired = cols[first].offset == cols[first + 1].offset ? first : first + 1;
      double_each(values + cols[paired].offset, (end - paired) / 2, scratch + paired);
      scratch[first] = values[cols[first].offset];
      scratch[end - 1] = values[cols[end - 1].offset];
    } else {
      for (int i = first; i < end; ++i) scratch[i] = values[cols[i].offset];
    }
  }
  return scratch;
}

}  // namespace geo::cpu
