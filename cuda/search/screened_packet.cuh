#pragma once

// The screened search of one warp: each lane keeps the shortlist of one pixel, and all sum the codes together.

#include "cuda/search/code_sums.cuh"
#include "geo/math/shortlist.hpp"

namespace geo::gpu {

/// Where the lanes that sum and the lanes that keep lists tell each other of a pixel.
struct alignas(16) Exchange {
  int sums[warp_size][warp_size + 4];  ///< padded, so that the rows start in different banks
  int limits[warp_size];
  float reaches[warp_size];
  std::uint32_t near[warp_size];  ///< a bit for each slot within reach
};

template <math::Metric M>
class ScreenedPacket {
 public:
  using Shortlist = math::Shortlist<M, warp_size, 4>;

  __device__ ScreenedPacket(const math::ScreenView& screen, const PacketCodes& codes, Exchange& exchange,
                            Shortlist& list)
      : screen_(screen), codes_(codes), exchange_(exchange), list_(list), lane_(threadIdx.x % warp_size) {
    publish();
  }

  /// Screens every cluster whose ball is within any pixel's reach, starting at `home`.
  __device__ void search(int home) {
    math::visit_outwards(home / warp_size, screen_.centres.blocks(), [&](int block) {
      // Bit i stands for slot i ^ home, so that the lowest bits are the clusters most like it.
      const unsigned slots = clusters_within_reach(block);
      const int start = home % warp_size;
      unsigned wanted = __ballot_sync(whole_warp, (slots >> (lane_ ^ start) & 1) != 0);
      for (; wanted != 0; wanted &= wanted - 1)
        screen_cluster(block * warp_size + ((__ffs(static_cast<int>(wanted)) - 1) ^ start));
      return !__all_sync(whole_warp, list_.stopped());
    });
  }

 private:
  __device__ void publish() {
    __syncwarp();
    exchange_.limits[lane_] = list_.limit();
    exchange_.reaches[lane_] = list_.reach();
    __syncwarp();
  }

  __device__ unsigned clusters_within_reach(int block) const {
    const auto radii =
        CodeSums::load_global<CodeSums::slots>(screen_.radii + block * warp_size + CodeSums::first_slot());
    const CodeSums sums = CodeSums::of<M>(codes_, screen_.centres, block);
    const auto reaches = PixelRun<float, CodeSums::pixels>::load(exchange_.reaches + CodeSums::first_pixel());
    unsigned slots = 0;
    CodeSums::each([&](int pixel, int slot) {
      if (static_cast<float>(sums.at[pixel][slot]) <= math::sum_of_length<M>(reaches.at[pixel] + radii.at[slot]))
        slots |= 1U << slot;
    });
    slots <<= CodeSums::first_slot();
    for (int apart = 1; apart < warp_size; apart *= 2) slots |= __shfl_xor_sync(whole_warp, slots, apart);
    return slots & screen_.centres.slots_of(block);
  }

  __device__ void screen_cluster(int cluster) {
    const CodeSums sums = CodeSums::of<M>(codes_, screen_.samples, cluster);
    const auto limits = PixelRun<int, CodeSums::pixels>::load(exchange_.limits + CodeSums::first_pixel());
    int least[CodeSums::pixels] = {INT_MAX, INT_MAX, INT_MAX, INT_MAX};
    CodeSums::each([&](int pixel, int slot) { least[pixel] = min(least[pixel], sums.at[pixel][slot]); });
    bool any = false;
#pragma unroll
    for (int pixel = 0; pixel < CodeSums::pixels; ++pixel) any |= least[pixel] <= limits.at[pixel];
    if (!__any_sync(whole_warp, any)) return;

    __syncwarp();
#pragma unroll
    for (int i = 0; i < CodeSums::pixels; ++i) {
      const int pixel = CodeSums::first_pixel() + i;
      unsigned near = 0;
      if (least[i] <= limits.at[i]) {
#pragma unroll
        for (int slot = 0; slot < CodeSums::slots; ++slot) {
          near |= (sums.at[i][slot] <= limits.at[i] ? 1U : 0U) << slot;
          exchange_.sums[pixel][CodeSums::first_slot() + slot] = sums.at[i][slot];
        }
      }
      reinterpret_cast<std::uint8_t*>(exchange_.near + pixel)[CodeSums::first_slot() / 8] = near;
    }
    __syncwarp();
    if (unsigned near = exchange_.near[lane_] & screen_.samples.slots_of(cluster); near != 0) {
      for (; near != 0; near &= near - 1) {
        const int slot = __ffs(static_cast<int>(near)) - 1;
        list_.add(exchange_.sums[lane_][slot], cluster * warp_size + slot);
      }
      list_.tighten();
    }
    if (__any_sync(whole_warp, list_.is_full()))
      list_.make_room();  // all lanes at once, or each would hold up the rest
    publish();
  }

  const math::ScreenView& screen_;
  PacketCodes codes_;
  Exchange& exchange_;
  Shortlist& list_;
  int lane_;
};

}  // namespace geo::gpu
