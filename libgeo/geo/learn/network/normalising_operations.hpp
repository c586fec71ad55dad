#pragma once

// Batch normalisation (Ioffe and Szegedy 2015), as operations like those of the other layers.

#include "geo/learn/network/layer_operations.hpp"

namespace geo::network {

/// It is added to each variance.
inline constexpr float least_variance = 1e-5F;

/// Three lists in one row, each with a number for each channel.
struct Moments {
  static constexpr int lists = 3;

  float* counts;
  float* firsts;   ///< the sums, or the means
  float* seconds;  ///< the sums of the squares, or 1 / the standard deviations

  GEO_INLINE Moments(float* row, int channels) : counts(row), firsts(row + channels), seconds(firsts + channels) {}

  GEO_INLINE float standardised(float value, int channel) const { return (value - firsts[channel]) * seconds[channel]; }
};

struct SumMoments {
  Rows values;
  Rows sums;

  GEO_INLINE void operator()(int part, Channels channels) const {
    const int first = part * rows_per_sum;
    const int end = end_of_sum(part, values.frame.rows());
    const Moments moments(sums[part], values.channels);
    channels.sum(first, end, moments.counts, [&](int row, int /*channel*/) { return values.has_data(row) ? 1.0F : 0; });
    channels.sum(first, end, moments.firsts, [&](int row, int channel) { return values[row][channel]; });
    channels.sum(first, end, moments.seconds,
                 [&](int row, int channel) { return values[row][channel] * values[row][channel]; });
  }
};

/// Turns the sums into means and deviations, and moves the running ones towards those.
struct FinishMoments {
  Moments moments;
  float* running_means;
  float* running_variances;
  float weight;  ///< of this batch

  GEO_INLINE void operator()(int /*row*/, Channels channels) const {
    channels.each([&](int channel) {
      const float mean = moments.firsts[channel] / moments.counts[channel];
      const float variance = math::greater(moments.seconds[channel] / moments.counts[channel] - mean * mean, 0.0F);
      moments.firsts[channel] = mean;
      moments.seconds[channel] = 1 / sqrtf(variance + least_variance);
      running_means[channel] += weight * (mean - running_means[channel]);
      running_variances[channel] += weight * (variance - running_variances[channel]);
    });
  }
};

struct Normalise {
  Rows inputs;
  Moments moments;
  const float* gains;
  const float* biases;
  Rows outputs;

  GEO_INLINE void operator()(int row, Channels channels) const {
    if (!inputs.has_data(row)) return channels.clear(outputs[row]);
    channels.each([&](int channel) {
      outputs[row][channel] = moments.standardised(inputs[row][channel], channel) * gains[channel] + biases[channel];
    });
  }
};

/// The parts of the slopes of the gains, and after them those of the biases.
struct SumNormalisedSlopes {
  Rows inputs;
  Moments moments;
  Rows slopes;
  Rows sums;

  GEO_INLINE void operator()(int part, Channels channels) const {
    const int first = part * rows_per_sum;
    const int end = end_of_sum(part, inputs.frame.rows());
    channels.sum(first, end, sums[part], [&](int row, int channel) {
      return slopes[row][channel] * moments.standardised(inputs[row][channel], channel);
    });
    channels.sum(first, end, sums[part] + inputs.channels, [&](int row, int channel) { return slopes[row][channel]; });
  }
};

/// In place.
struct NormaliseBack {
  Rows inputs;
  Moments moments;
  const float* gains;
  const float* gain_slopes;
  const float* bias_slopes;
  Rows slopes;

  GEO_INLINE void operator()(int row, Channels channels) const {
    if (!inputs.has_data(row)) return;
    const float per_row = 1 / moments.counts[0];
    channels.each([&](int channel) {
      const float standard = moments.standardised(inputs[row][channel], channel);
      const float through_moments = (bias_slopes[channel] + standard * gain_slopes[channel]) * per_row;
      slopes[row][channel] = (slopes[row][channel] - through_moments) * (gains[channel] * moments.seconds[channel]);
    });
  }
};

}  // namespace geo::network
