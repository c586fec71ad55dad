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
  alignas(64) std::uint32_t near[size] = {};  ///< a bit for each slot within reach
};

/// Compares the pixels `wanting` with a block, and returns those that have a slot within reach. Each slot's value of
/// `radii`, if that is not null, is added to the reach.
using CompareBlock = PixelSet (*)(CodePacket& packet, PixelSet wanting, const math::CodeBlocks& blocks, int block,
                                  const float* radii);

/// The quickest for this CPU: VNNI, AVX-512, AVX2, SSE4 or NEON.
CompareBlock block_comparison(math::Metric metric);

/// Those of the pixels `wanting` that have a slot of the block within their reach, by the Manhattan distance.
PixelSet any_within(const CodePacket& packet, PixelSet wanting, const math::CodeBlocks& blocks, int block);

/// For each slot, which of `pixels` the last comparison has found near it.
void pixels_by_slot(const CodePacket& packet, PixelSet pixels, PixelSet* by_slot);

/// For a `math::Shortlist`.
struct CpuScorer {
  static constexpr int at_once = 8;

  template <math::Metric M>
  static void sum(const float* pixel, const float* const* samples, int features, float* sums);
};

inline math::CodeLayout code_layout(math::Metric metric) {
  return metric == math::Metric::manhattan ? math::CodeLayout::pairs : math::CodeLayout::single;
}

}  // namespace geo::cpu
