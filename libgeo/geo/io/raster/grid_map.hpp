#pragma once

#include <memory>
#include <optional>

#include "geo/core/error.hpp"
#include "geo/core/raster.hpp"
#include "geo/io/crs.hpp"

namespace geo::io {

/// A position this near to a pixel's edge is on it, and so belongs to the pixel right of or below the edge.
inline constexpr double edge_tolerance = 1e-6;

/// Which pixel of a source raster lies under the centre of each pixel of a target grid. The answer for a pixel
/// does not depend on the window in which it is asked for.
class GridMap {
 public:
  GridMap(const RasterInfo& target, const RasterInfo& source, Warnings& warnings);

  struct Shift {
    int cols = 0;
    int rows = 0;
  };

  /// What to add to a target pixel to get its source pixel, if that is the same for all.
  const std::optional<Shift>& shift() const { return shift_; }

  /// About how many target pixels lie along the side of a source pixel, from 1 to 6.
  int coarseness() const { return coarseness_; }

  /// About how many source pixels lie along the side of a target pixel.
  double fineness() const { return fineness_; }

  /// A target pixel's offset into `source` is that of its row plus its own. There is none if either is negative.
  struct Lookup {
    Window source;  ///< holds all the source pixels that are needed; may be empty
    std::vector<std::int64_t> row_offsets;
    std::vector<std::int64_t> offsets;
    std::size_t pitch = 0;  ///< of `offsets`; 0 if all rows share one row of them
  };
  Lookup look_up(const Window& window) const;

  /// Whether each of the target's columns has one of the source's, and each row one row. The next two need that.
  bool keeps_rows_and_columns() const { return shift_ || separable_; }

  struct RowsAndColumns {
    std::vector<int> cols;  ///< the source's for each of a window's; -1 if there is none
    std::vector<int> rows;
  };
  RowsAndColumns rows_and_columns_of(const Window& window) const;
  /// It holds the source pixels of a window, and may be empty.
  Window bounds_of(const Window& window) const;

  /// Through how many of the source's rows the target's middle row runs.
  double rows_crossed(Size target) const;

  /// False only if no pixel of `window` has a source pixel.
  bool may_overlap(const Window& window) const;

 private:
  std::vector<Point> positions(const Window& window) const;
  void interpolate(const Window& piece, const Window& window, std::vector<Point>& result) const;

  Window source_;
  std::unique_ptr<PixelTransform> transform_;  // null if the grids are the same
  std::optional<Shift> shift_;
  int coarseness_ = 1;
  double fineness_ = 1;
  bool separable_ = false;  // a column has one source column, and a row one source row
};

}  // namespace geo::io
