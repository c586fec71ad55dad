#pragma once

// The arithmetic of the layers, but for their products. An operation is called for each row of its result, in any
// order. It is compiled for the CPU and for the GPU, and gives the same bits on both.

#include "geo/learn/network/frame.hpp"

namespace geo::network {

/// A long sum is made of the sums of so many rows each, and so on.
inline constexpr int rows_per_sum = 64;

GEO_INLINE int end_of_sum(int part, int rows) { return math::lesser((part + 1) * rows_per_sum, rows); }

struct Clear {
  Rows values;

  GEO_INLINE void operator()(int row, Channels channels) const { channels.clear(values[row]); }
};

struct SumRows {
  Rows terms;
  Rows sums;

  GEO_INLINE void operator()(int part, Channels channels) const {
    channels.sum(part * rows_per_sum, end_of_sum(part, terms.frame.rows()), sums[part],
                 [&](int row, int channel) { return terms[row][channel]; });
  }
};

/// The weights by which a convolution's slopes go back: inputs and units change places, and the taps run backwards.
struct TurnWeights {
  Rows weights;  ///< a row for each input of each tap
  Rows turned;   ///< a row for each unit of each tap
  int taps;

  GEO_INLINE void operator()(int row, Channels inputs) const {
    const int first = (taps - 1 - row / weights.channels) * turned.channels;
    const int unit = row % weights.channels;
    inputs.each([&](int input) { turned[row][input] = input < turned.channels ? weights[first + input][unit] : 0; });
  }
};

/// In place. A share of the values is dropped at random, and the others make up for them.
struct Rectify {
  Rows values;
  std::uint32_t key;
  std::uint32_t dropped_in_256;
  float gain;

  GEO_INLINE void operator()(int row, Channels channels) const {
    const std::uint32_t first = key + static_cast<std::uint32_t>(row) * values.channels;
    channels.each([&](int channel) {
      std::uint32_t draw = (first + channel) * 0x9e3779b1U;
      draw = (draw ^ draw >> 15) * 0x85ebca6bU;
      draw = (draw ^ draw >> 13) * 0xc2b2ae35U;
      const float factor = draw >> 24 < dropped_in_256 ? 0 : gain;
      values[row][channel] = math::greater(values[row][channel], 0.0F) * factor;
    });
  }
};

struct RectifyBack {
  Rows outputs;
  Rows slopes;
  float gain;

  GEO_INLINE void operator()(int row, Channels channels) const {
    channels.each([&](int channel) { slopes[row][channel] *= outputs[row][channel] > 0 ? gain : 0; });
  }
};

/// The four pixels that one of half the resolution covers.
struct Quartet {
  int first;
  int below;

  GEO_INLINE Quartet(const Frame& fine, const Frame::Place& coarse)
      : first(fine.row_of(coarse.image, 2 * coarse.col, 2 * coarse.line)), below(first + fine.line_rows()) {}
};

/// Each coarse pixel gets the sum of its four, times `factor`. It has data if any of them has.
struct Coarsen {
  Rows fine;
  Rows coarse;
  float factor;

  GEO_INLINE void operator()(int row, Channels channels) const {
    const Frame::Place place = coarse.frame.place_of(row);
    const Quartet four(fine.frame, place);
    const bool has_data = coarse.frame.holds(place) && (fine.mask[four.first] | fine.mask[four.first + 1] |
                                                        fine.mask[four.below] | fine.mask[four.below + 1]) != 0;
    if (channels.begin == 0) coarse.mask[row] = has_data ? 1 : 0;
    if (!has_data) return channels.clear(coarse[row]);
    channels.each([&](int channel) {
      const float upper = fine[four.first][channel] + fine[four.first + 1][channel];
      const float lower = fine[four.below][channel] + fine[four.below + 1][channel];
      coarse[row][channel] = (upper + lower) * factor;
    });
  }
};

/// `sums` = `fine` + `factor` × the coarse pixel that covers it. They may be the same as `fine`.
struct AddCoarse {
  Rows fine;
  Rows coarse;
  Rows sums;
  float factor;

  GEO_INLINE void operator()(int row, Channels channels) const {
    if (!fine.has_data(row)) return channels.clear(sums[row]);
    const Frame::Place place = fine.frame.place_of(row);
    const float* covering = coarse[coarse.frame.row_of(place.image, place.col / 2, place.line / 2)];
    channels.each([&](int channel) { sums[row][channel] = fine[row][channel] + factor * covering[channel]; });
  }
};

/// One band in one period: a feature × `gain` + `shift`.
struct SeriesCell {
  static constexpr int no_feature = -1;

  int feature;
  float gain;
  float shift;
};

struct MakeSeries {
  Rows features;
  const SeriesCell* cells;  ///< periods × bands
  Rows series;

  GEO_INLINE void operator()(int row, Channels bands) const {
    const Frame::Place place = series.frame.place_of(row);
    const bool is_period = series.frame.holds(place);
    if (bands.begin == 0) series.mask[row] = is_period ? 1 : 0;
    if (!is_period) return bands.clear(series[row]);
    bands.each([&](int band) {
      const SeriesCell cell = cells[place.col * series.channels + band];
      const float value = cell.feature == SeriesCell::no_feature ? 0 : features.at(place.image, cell.feature);
      series[row][band] = value * cell.gain + cell.shift;
    });
  }
};

/// A sample's row gets all the periods of its series, and then its undated features.
struct Flatten {
  Rows series;
  Rows features;
  const int* undated;
  Rows flat;

  GEO_INLINE void operator()(int sample, Channels channels) const {
    const int dated = series.frame.width * series.channels;
    const float* periods = series[series.frame.row_of(sample, 0, 0)];
    Channels{channels.begin, math::lesser(channels.end, dated)}.each(
        [&](int channel) { flat[sample][channel] = periods[channel]; });
    Channels{math::greater(channels.begin, dated), channels.end}.each(
        [&](int channel) { flat[sample][channel] = features.at(sample, undated[channel - dated]); });
  }
};

struct FlattenBack {
  Rows flat;
  Rows series;

  GEO_INLINE void operator()(int row, Channels channels) const {
    const Frame::Place place = series.frame.place_of(row);
    if (!series.frame.holds(place)) return channels.clear(series[row]);
    const float* period = flat[place.image] + place.col * series.pitch;
    channels.each([&](int channel) { series[row][channel] = period[channel]; });
  }
};

}  // namespace geo::network
