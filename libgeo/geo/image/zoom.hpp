#pragma once

#include "geo/core/raster.hpp"
#include "geo/image/plane_view.hpp"
#include "geo/math/bicubic.hpp"

namespace geo {

/// One band to enlarge, in the memory of the device that does it.
struct ZoomJob {
  math::ZoomAxis across;
  math::ZoomAxis down;
  PlaneView input;
  double nodata = NAN;  ///< what no valid output pixel may be
  Window window;
  void* output = nullptr;

  /// The value of a pixel next to nodata: the nearest source pixel stands in for the invalid ones.
  GEO_HOST_DEVICE double beside_nodata(const math::Taps& x, const math::Taps& y) const {
    const double nearest = input.cell(x.nearest, y.nearest);
    double rows[4];
    for (int j = 0; j < 4; ++j) {
      double cells[4];
      for (int i = 0; i < 4; ++i) cells[i] = math::or_else(input.cell(x.first + i, y.first + j), nearest);
      rows[j] = x.blend(cells[0], cells[1], cells[2], cells[3]);
    }
    return y.blend(rows[0], rows[1], rows[2], rows[3]);
  }

  /// What stands in for a result that equals nodata: the next value towards the nearest source pixel.
  template <class T>
  GEO_HOST_DEVICE T off_nodata(int source_col, int source_row) const {
    return math::to_pixel<T>(input.cell(source_col, source_row) > nodata ? nodata + 1 : nodata - 1);
  }
};

/// An enlargement of one image, as plain data from which each device makes its kernel.
struct Zoom {
  math::ZoomAxis across;
  math::ZoomAxis down;
  std::vector<Band> bands;  ///< with the nodata values of the output

  Zoom(Size image, double factor, bool on_nodes, std::vector<Band> image_bands);

  Window input_window(const Window& output) const;
  Grid output_grid(const Grid& input) const;

  ZoomJob job(std::size_t band, const PlaneView& input, const Window& window, void* output) const {
    return {across, down, input, is_integer(input.type) ? bands[band].nodata.value_or(NAN) : NAN, window, output};
  }
};

}  // namespace geo
