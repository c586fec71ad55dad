#pragma once

// Filters that add up each row of a window, and then the rows. `D` is double or a vector of doubles, and an invalid
// cell is NaN. The sums are of differences from a cell of the window, so they are exactly 0 on a constant image and
// keep their digits on a bright one. Their order is fixed, so no tiling changes them.

#include "geo/math/portable.hpp"

namespace geo::math {

template <class D>
struct Moments {
  D pivot;
  D count;
  D sum;
  D squares;

  GEO_INLINE void add_cell(D value, const double* /*taps*/, int /*tap*/) {
    pivot = or_else(pivot, value);
    const D step = or_else(value - pivot, D{});
    count += or_else(value * 0 + 1, D{});
    sum += step;
    squares += step * step;
  }
  GEO_INLINE void add_row(const Moments& row, const double* /*taps*/, int /*tap*/) {
    const D shift = or_else(row.pivot - pivot, D{});
    const D shifted = row.sum + row.count * shift;
    count += row.count;
    sum += shifted;
    squares += row.squares + shift * (row.sum + shifted);
  }
  GEO_INLINE D result() const { return pivot + sum / count; }
  GEO_INLINE D variance() const { return greater((squares - sum * sum / count) / count, D{}); }
};

/// The Laplacian of Gaussian. `taps` holds the bell and its second derivative by turns.
template <class D>
struct Laplacian {
  D pivot;
  D smooth;  ///< Σ bell × (cell − pivot); once rows are added, the response
  D curved;
  D smooth_weight;  ///< Σ bell over the valid cells
  D curved_weight;

  GEO_INLINE void add_cell(D value, const double* taps, int tap) {
    pivot = or_else(pivot, value);
    const D step = or_else(value - pivot, D{});
    const D present = or_else(value * 0 + 1, D{});
    smooth += taps[2 * tap] * step;
    curved += taps[2 * tap + 1] * step;
    smooth_weight += taps[2 * tap] * present;
    curved_weight += taps[2 * tap + 1] * present;
  }
  GEO_INLINE void add_row(const Laplacian& row, const double* taps, int tap) {
    const D shift = or_else(row.pivot - pivot, D{});
    smooth += taps[2 * tap + 1] * (row.smooth + row.smooth_weight * shift) +
              taps[2 * tap] * (row.curved + row.curved_weight * shift);
  }
  GEO_INLINE D result() const { return smooth; }
};

}  // namespace geo::math
