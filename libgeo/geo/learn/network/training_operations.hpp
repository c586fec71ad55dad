#pragma once

// The operations that make a batch, measure its loss and move the weights.

#include "geo/learn/methods/common/softmax.hpp"
#include "geo/learn/network/frame.hpp"
#include "geo/math/cell_grid.hpp"

namespace geo::network {

/// Among the targets, in place of a class's index.
inline constexpr float unlabelled = -1;
inline constexpr float without_data = -2;

struct PickRows {
  Rows all;
  const std::uint32_t* picks;
  Rows picked;

  GEO_INLINE void operator()(int row, Channels channels) const {
    const float* source = all[static_cast<int>(picks[row])];
    channels.each([&](int channel) { picked[row][channel] = source[channel]; });
  }
};

/// A part of a scene to learn from.
struct Square {
  int col;
  int row;
  bool mirrors_cols;
  bool mirrors_lines;
  bool swaps_axes;
  float brightening;  ///< the share by which its values grow
};

struct CutSquares {
  CellGrid cells;
  Rows scene;            ///< the features of the cells' pixels
  const float* classes;  ///< of the same
  const float* zeros;    ///< each feature where its band is 0
  const Square* squares;
  Rows features;
  float* targets;

  GEO_INLINE void operator()(int row, Channels channels) const {
    const Frame::Place place = features.frame.place_of(row);
    const Square square = squares[place.image];
    const int last = features.frame.width - 1;
    const int col = square.mirrors_cols ? last - place.col : place.col;
    const int line = square.mirrors_lines ? last - place.line : place.line;
    const int across = square.swaps_axes ? line : col;
    const int down = square.swaps_axes ? col : line;
    const int pixel =
        features.frame.holds(place) ? cells.index_of(square.col + across, square.row + down) : CellGrid::absent;
    const float target = pixel == CellGrid::absent ? without_data : classes[pixel];
    if (channels.begin == 0) {
      features.mask[row] = target == without_data ? 0 : 1;
      targets[row] = target;
    }
    if (target == without_data) return channels.clear(features[row]);
    channels.each([&](int channel) {
      const float value = scene[pixel][channel];
      features[row][channel] = value + square.brightening * (value - zeros[channel]);
    });
  }
};

/// Turns a row's logits into the slopes of the loss. It has one channel.
struct CrossEntropy {
  Rows outputs;
  Rows targets;

  GEO_INLINE void operator()(int row, Channels /*one*/) const {
    const float target = targets[row][0];
    if (target < 0) return Channels{0, outputs.channels}.clear(outputs[row]);
    softmax(outputs[row], outputs.channels, 1);
    outputs[row][static_cast<int>(target)] -= 1;
  }
};

/// The same for estimates, and half the sum of their squared errors.
struct SquaredError {
  Rows outputs;
  Rows targets;

  GEO_INLINE void operator()(int row, Channels quantities) const {
    quantities.each([&](int quantity) { outputs[row][quantity] -= targets[row][quantity]; });
  }
};

/// A step of AdamW (Loshchilov and Hutter 2019).
struct MoveWeights {
  static constexpr float gradient_memory = 0.9F;
  static constexpr float square_memory = 0.999F;
  /// Less than this counts as 0, since subnormal floats are slow.
  static constexpr float negligible = 1e-15F;

  Rows weights;
  Rows gradient;
  Rows means;
  Rows squares;
  float per_sample;
  float kept;  ///< the share of a weight that its decay leaves
  float rate;

  GEO_INLINE void operator()(int row, Channels channels) const {
    const auto cleaned = [](float value) { return fabsf(value) < negligible ? 0 : value; };
    channels.each([&](int at) {
      const float slope = cleaned(gradient[row][at] * per_sample);
      const float mean = cleaned(gradient_memory * means[row][at] + (1 - gradient_memory) * slope);
      const float square = square_memory * squares[row][at] + (1 - square_memory) * (slope * slope + negligible);
      means[row][at] = mean;
      squares[row][at] = square;
      weights[row][at] = cleaned(weights[row][at] * kept - rate * mean / sqrtf(square));
    });
  }
};

}  // namespace geo::network
