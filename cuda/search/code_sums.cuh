#pragma once

// The inner loop of the screened search: a warp sums the distances between the codes of 32 pixels and those of a block.

#include "cuda/launch.cuh"
#include "geo/math/screen.hpp"

namespace geo::gpu {

GEO_HOST_DEVICE inline math::CodeLayout code_layout(math::Metric metric) {
  return metric == math::Metric::manhattan ? math::CodeLayout::single : math::CodeLayout::fours;
}

__device__ inline void add_four_differences(int& sum, std::uint32_t one, std::uint32_t other) {
  asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(one), "r"(other));
}

/// The codes of a warp's pixels, in shared memory.
struct PacketCodes {
  std::uint32_t* codes;     ///< a block of `math::pixel_byte`
  std::int32_t* terms;      ///< Σ `math::pixel_term`
  std::uint32_t* outlines;  ///< another block, if the screen has groups

  /// Each lane codes its own pixel.
  template <math::Metric M>
  __device__ math::CodingError encode(const math::ScreenView& screen, const float* pixel) const {
    const int lane = threadIdx.x % warp_size;
    __syncwarp();
    for (int word = 0; word < screen.samples.words; ++word) codes[place_of(code_layout(M), word, lane)] = 0;
    int sum = 0;
    const math::CodingError error = screen.coding.encode<M>(pixel, [&](int i, int code) {
      reinterpret_cast<std::uint8_t*>(codes + place_of(code_layout(M), i / 4, lane))[i % 4] = math::pixel_byte<M>(code);
      sum += math::pixel_term(code);
    });
    terms[lane] = sum;
    __syncwarp();
    return error;
  }

  /// Each lane draws that of its own pixel, from its Manhattan codes.
  __device__ void draw_outlines(const math::ScreenView& screen) const {
    const int lane = threadIdx.x % warp_size;
    const auto byte_at = [=](std::uint32_t* block, int index) -> std::uint8_t& {
      return reinterpret_cast<std::uint8_t*>(block + place_of(math::CodeLayout::single, index / 4, lane))[index % 4];
    };
    for (int group = 0; group < 4 * screen.outlines.words; ++group)
      byte_at(outlines, group) = screen.groups[group].code([&](int feature) { return byte_at(codes, feature); });
    __syncwarp();
  }
};

/// A lane's share of the 32 × 32 sums, as the tensor cores deal them out: 4 pixels by 8 slots. Each four lanes have
/// the same four pixels, those of their own numbers.
struct CodeSums {
  static constexpr int pixels = 4;
  static constexpr int slots = 8;

  int at[pixels][slots] = {};

  __device__ static int first_pixel() { return threadIdx.x % warp_size / pixels * pixels; }
  __device__ static int first_slot() { return threadIdx.x % pixels * slots; }

  template <math::Metric M>
  __device__ static CodeSums of(const PacketCodes& packet, const math::CodeBlocks& blocks, int block) {
    CodeSums sums;
    if (M == math::Metric::manhattan) {
      sums.add_differences(packet.codes, blocks.codes_of(block), blocks.words);
    } else {
      const auto terms = load_global<slots>(blocks.terms + block * warp_size + first_slot());
      sums.add_products(packet.codes, blocks.codes_of(block), blocks.words);
      const auto own = PixelRun<int, pixels>::load(packet.terms + first_pixel());
      each([&](int pixel, int slot) {
        sums.at[pixel][slot] = own.at[pixel] + terms.at[slot] - 2 * sums.at[pixel][slot];
      });
    }
    return sums;
  }

  __device__ static CodeSums of_outlines(const PacketCodes& packet, const math::CodeBlocks& blocks, int block) {
    CodeSums sums;
    sums.add_differences(packet.outlines, blocks.codes_of(block), blocks.words);
    return sums;
  }

  template <class Body>
  __device__ static void each(Body body) {
#pragma unroll
    for (int i = 0; i < pixels * slots; ++i) body(i / slots, i % slots);
  }

  template <int Count, class T>
  __device__ static PixelRun<T, Count> load_global(const T* first) {
    int4 parts[Count / 4];
#pragma unroll
    for (int i = 0; i < Count / 4; ++i) parts[i] = __ldg(reinterpret_cast<const int4*>(first) + i);
    PixelRun<T, Count> run;
    memcpy(&run, parts, sizeof run);
    return run;
  }

 private:
  using Words = PixelRun<std::uint32_t, 4>;

  __device__ void add_differences(const std::uint32_t* packet, const std::uint32_t* block, int words) {
#pragma unroll 3
    for (int word = 0; word < words; ++word) {
      const Words own = Words::load(packet + word * warp_size + first_pixel());
      const auto other = load_global<slots>(block + word * warp_size + first_slot());
      each([&](int pixel, int slot) { add_four_differences(at[pixel][slot], own.at[pixel], other.at[slot]); });
    }
  }

  /// Product (i, j) is of the pixels 4n + i and the slots 4n + j, for n from 0 to 7. So one load serves four.
  __device__ void add_products(const std::uint32_t* packet, const std::uint32_t* block, int words) {
    const int place = threadIdx.x % warp_size * 4;
#pragma unroll 4
    for (int word = 0; word < words; word += 4) {
      const Words own = Words::load(packet + word * warp_size + place);
      const Words other = load_global<4>(block + word * warp_size + place);
#pragma unroll
      for (int n = 0; n < 16; ++n) {
        const int i = n / 4;
        const int j = n % 4;
        asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+r"(at[i][j]), "+r"(at[i][j + 4])
            : "r"(own.at[i]), "r"(other.at[j]));
      }
    }
  }
};

}  // namespace geo::gpu
