#pragma once

// The operations between a tile and a network.

#include "geo/learn/network/frame.hpp"
#include "geo/math/probabilities.hpp"

namespace geo::network {

/// Where a tile lies in the one image of a frame.
struct Inset {
  int col = 0;
  int line = 0;
  int width = 0;
  int height = 0;
};

struct MakeImage {
  Rows features;  ///< a row for each pixel of the tile
  Inset tile;
  Rows image;

  GEO_INLINE void operator()(int row, Channels channels) const {
    const Frame::Place place = image.frame.place_of(row);
    const int col = place.col - tile.col;
    const int line = place.line - tile.line;
    const bool is_inside = col >= 0 && col < tile.width && line >= 0 && line < tile.height;
    const int pixel = line * tile.width + col;
    const bool has_data = is_inside && features.has_data(pixel);
    if (channels.begin == 0) image.mask[row] = has_data ? 1 : 0;
    if (!has_data) return channels.clear(image[row]);
    channels.each([&](int channel) { image[row][channel] = features.at(pixel, channel); });
  }
};

/// Hands a pixel's outputs to the decider. It has one channel.
struct Decide {
  Rows outputs;
  Inset tile;                 ///< as wide as the pixels are many, unless the outputs are an image
  const std::uint8_t* valid;  ///< of each pixel
  const float* ranges;        ///< of quantities
  math::Decider decider;
  std::size_t first;  ///< the decider's number for the first pixel

  GEO_INLINE void operator()(int pixel, Channels /*one*/) const {
    if (!valid[pixel]) return;
    const int row = outputs.frame.row_of(0, tile.col + pixel % tile.width, tile.line + pixel / tile.width);
    math::store_outputs(decider, first + pixel, outputs.channels, outputs[row], ranges);
  }
};

}  // namespace geo::network
