#pragma once

#include "geo/search/screen_index.hpp"

// The inner loop of the screened search on the CPU: the sums between the codes of some pixels and those of a block.
namespace geo::cpu {

/// A bit for each pixel of a packet.
using PixelSet = std::uint64_t;

/// Pixels that meet each block together, while it is in the nearest cache.
struct CodePacket {
  static constexpr int size = 64;

  Scratch<std::uint32_t> codes;   ///< [pixel][word], of `math::pixel_byte`
  std::int32_t terms[size] = {};  ///< Σ `math::pixel_term`
  float reaches[size] = {};

  // What the last comparison found for each pixel.
  alignas(64) std::int32_t sums[size][math::block_size] = {};
  std::uint32_t near[size] = {};  ///< a bit for each slot within reach
};

/// Compares the pixels `wanting` with a block, and returns those that have a slot within reach. Each slot's value of
/// `radii`, if that is not null, is added to the reach.
using CompareBlock = PixelSet (*)(CodePacket& packet, PixelSet wanting, const math::CodeBlocks& blocks, int block,
                                  const float* radii);

/// The quickest for this CPU: VNNI, AVX-512, AVX2, SSE4 or NEON.
CompareBlock block_comparison(math::Metric metric);

inline math::CodeLayout code_layout(math::Metric metric) {
  return metric == math::Metric::manhattan ? math::CodeLayout::pairs : math::CodeLayout::single;
}

}  // namespace geo::cpu
