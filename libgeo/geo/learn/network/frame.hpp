#pragma once

#include <cstddef>

#include "geo/math/portable.hpp"

namespace geo::network {

/// How the pixels of some images follow each other as the rows of a matrix. A series is an image of one line, and a
/// plain sample an image of one pixel. Rows of zeros follow each line and each image, so that a convolution finds a
/// pixel's neighbours at fixed distances, and 0 beyond the edges.
struct Frame {
  int images = 1;
  int width = 1;
  int height = 1;
  int gap_cols = 0;
  int gap_lines = 0;

  struct Place {
    int image;
    int col;
    int line;
  };

  static Frame of_series(int count, int periods) { return {count, periods, 1, 1, 0}; }
  static Frame of_images(int count, int width, int height) { return {count, width, height, 1, 1}; }

  GEO_INLINE int line_rows() const { return width + gap_cols; }
  GEO_INLINE int image_rows() const { return line_rows() * (height + gap_lines); }
  GEO_INLINE int rows() const { return images * image_rows(); }
  /// From a pixel to its first neighbour, and to its last.
  GEO_INLINE int reach() const { return gap_lines * line_rows() + gap_cols; }

  GEO_INLINE Place place_of(int row) const {
    const int in_image = row % image_rows();
    return {row / image_rows(), in_image % line_rows(), in_image / line_rows()};
  }
  GEO_INLINE int row_of(int image, int col, int line) const { return image * image_rows() + line * line_rows() + col; }
  GEO_INLINE bool holds(const Place& place) const { return place.col < width && place.line < height; }

  Frame halved() const { return of_images(images, width / 2, height / 2); }
};

/// A row of channels for each row of a frame, in the memory of some device.
struct Rows {
  float* values = nullptr;
  std::ptrdiff_t pitch = 0;
  std::ptrdiff_t channel_step = 1;  ///< it is more only in the features that a network is given
  std::uint8_t* mask = nullptr;     ///< 0 for gaps and for pixels without data, whose values are 0; may be null
  Frame frame;
  int channels = 0;

  GEO_INLINE float* operator[](int row) const { return values + row * pitch; }
  GEO_INLINE float at(int row, int channel) const { return values[row * pitch + channel * channel_step]; }
  GEO_INLINE bool has_data(int row) const { return !mask || mask[row]; }
};

/// The channels that one call of an operation works on. A GPU's thread takes one, and a CPU's many.
struct Channels {
  int begin;
  int end;

  template <class Work>
  GEO_INLINE void each(Work work) const {
    GEO_INDEPENDENT
    for (int channel = begin; channel < end; ++channel) work(channel);
  }

  GEO_INLINE void clear(float* values) const {
    each([&](int channel) { values[channel] = 0; });
  }

  /// For each channel, adds up `term(row, channel)` in the order of the rows.
  template <class Term>
  GEO_INLINE void sum(int first_row, int end_row, float* sums, Term term) const {
#ifdef __CUDA_ARCH__
    each([&](int channel) {
      float total = 0;
#pragma unroll 8
      for (int row = first_row; row < end_row; ++row) total += term(row, channel);
      sums[channel] = total;
    });
#else
    clear(sums);
    for (int row = first_row; row < end_row; ++row) each([&](int channel) { sums[channel] += term(row, channel); });
#endif
  }
};

}  // namespace geo::network
