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

  /// With more pairs than this past the outlines, it is quicker to compare a whole block.
  static constexpr int most_pairs = 192;
  std::uint16_t pairs[most_pairs];  ///< pixel × 32 + slot
};

/// For a `math::Shortlist`. Features are loaded four at a time, and rows are aligned to suit.
struct GpuScorer {
  static constexpr int at_once = 4;

  template <math::Metric M>
  __device__ static void sum(const float* pixel, const float* const* samples, int features, float* sums) {
    using Four = PixelRun<float, 4>;
    for (int j = 0; j < at_once; ++j) sums[j] = 0;
    for (int first = 0; first < features; first += 4) {
      const Four values = Four::load(pixel + first);
      for (int j = 0; j < at_once; ++j) {
        const Four other = Four::load(samples[j] + first);
        for (int i = 0; i < 4; ++i) sums[j] = math::add_term<M>(sums[j], values.at[i] - other.at[i]);
      }
    }
  }
};

template <math::Metric M>
class ScreenedPacket {
 public:
  using Shortlist = math::Shortlist<M, warp_size, GpuScorer>;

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

  /// A bit for each of this lane's 32 pairs whose outlines are near enough.
  __device__ unsigned pairs_past_outlines(int cluster) const {
    const CodeSums sums = CodeSums::of_outlines(codes_, screen_.outlines, cluster);
    auto limits = PixelRun<int, CodeSums::pixels>::load(exchange_.limits + CodeSums::first_pixel());
    for (int& limit : limits.at) limit = screen_.outline_limit(limit);
    // The sign of each difference is shifted in, which takes one instruction.
    unsigned too_far = 0;
    CodeSums::each(
        [&](int pixel, int slot) { too_far = __funnelshift_l(limits.at[pixel] - sums.at[pixel][slot], too_far, 1); });
    return __brev(~too_far);
  }

  /// Lists the pairs of all lanes in the exchange, unless they are too many. Returns their number.
  __device__ int list_pairs(unsigned pairs) {
    int end = __popc(pairs);
    for (int step = 1; step < warp_size; step *= 2) {
      const int before = __shfl_up_sync(whole_warp, end, step);
      if (lane_ >= step) end += before;
    }
    const int count = __shfl_sync(whole_warp, end, warp_size - 1);
    if (count > Exchange::most_pairs) return count;
    __syncwarp();
    exchange_.near[lane_] = 0;
    for (; pairs != 0; pairs &= pairs - 1) {
      const int pair = __ffs(static_cast<int>(pairs)) - 1;
      exchange_.pairs[--end] = (CodeSums::first_pixel() + pair / CodeSums::slots) * warp_size + CodeSums::first_slot() +
                               pair % CodeSums::slots;
    }
    __syncwarp();
    return count;
  }

  /// Each lane takes any of the listed pairs. Returns whether one is within reach.
  __device__ bool compare_pairs(int cluster, int count) {
    bool any = false;
    for (int index = lane_; index < count; index += warp_size) {
      const int pixel = exchange_.pairs[index] / warp_size;
      const int slot = exchange_.pairs[index] % warp_size;
      const std::uint32_t* sample = screen_.samples.codes_of(cluster) + slot;
      int sum = 0;
#pragma unroll 12
      for (int word = 0; word < screen_.samples.words; ++word)
        add_four_differences(sum, codes_.codes[word * warp_size + pixel], __ldg(sample + word * warp_size));
      if (sum > exchange_.limits[pixel]) continue;
      any = true;
      exchange_.sums[pixel][slot] = sum;
      atomicOr(&exchange_.near[pixel], 1U << slot);
    }
    return __any_sync(whole_warp, any);
  }

  /// Returns whether any sample is within a pixel's reach. Then the exchange says which.
  __device__ bool compare_cluster(int cluster) {
    if (M == math::Metric::manhattan && screen_.groups) {
      const unsigned pairs = pairs_past_outlines(cluster);
      if (!__any_sync(whole_warp, pairs != 0)) return false;
      if (const int count = list_pairs(pairs); count <= Exchange::most_pairs) return compare_pairs(cluster, count);
    }
    return compare_block(cluster);
  }

  __device__ bool compare_block(int cluster) {
    const CodeSums sums = CodeSums::of<M>(codes_, screen_.samples, cluster);
    const auto limits = PixelRun<int, CodeSums::pixels>::load(exchange_.limits + CodeSums::first_pixel());
    int least[CodeSums::pixels] = {INT_MAX, INT_MAX, INT_MAX, INT_MAX};
    CodeSums::each([&](int pixel, int slot) { least[pixel] = min(least[pixel], sums.at[pixel][slot]); });
    bool any = false;
#pragma unroll
    for (int pixel = 0; pixel < CodeSums::pixels; ++pixel) any |= least[pixel] <= limits.at[pixel];
    if (!__any_sync(whole_warp, any)) return false;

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
    return true;
  }

  __device__ void screen_cluster(int cluster) {
    if (!compare_cluster(cluster)) return;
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
