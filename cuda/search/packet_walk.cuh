#pragma once

// The search of one warp: a pixel in each lane, walking the tree together.

#include "cuda/launch.cuh"
#include "geo/math/heap.hpp"
#include "geo/math/neighbour.hpp"
#include "geo/math/tree_view.hpp"

namespace geo::gpu {

using math::Metric;
using math::Neighbour;

/// One lane's k nearest samples so far.
using Nearest = math::LeastKeys<Neighbour, warp_size>;

__device__ inline float reach_of(const Nearest& nearest, int width) {
  return math::reach_of(math::sum_of(nearest.top()), width);
}

template <Metric M>
__device__ inline float add_quickly(float sum, float difference) {
  return M == Metric::manhattan ? sum + fabsf(difference) : fmaf(difference, difference, sum);
}

template <Metric M>
__device__ inline void add_gaps(float value, float4 box, float& first, float& second) {
  first = add_quickly<M>(first, value - fminf(fmaxf(value, box.x), box.y));
  second = add_quickly<M>(second, value - fminf(fmaxf(value, box.z), box.w));
}

/// Offers `nearest` the exact key of each of a leaf's `slots`.
template <Metric M>
__device__ inline void score_slots(const math::TreeView& tree, int leaf, unsigned slots, const float* pixel, int width,
                                   Nearest& nearest) {
  const float* values = tree.values + static_cast<std::size_t>(leaf) * (width * warp_size);
  while (slots != 0) {
    const int slot = 31 - __clz(static_cast<int>(slots));
    slots ^= 1U << slot;
    const std::uint32_t index = __ldg(tree.samples + leaf * warp_size + slot);
    float sum = 0;
#pragma unroll
    for (int i = 0; i < width; ++i) sum = math::add_term<M>(sum, pixel[i] - __ldg(values + i * warp_size + slot));
    nearest.offer(math::neighbour_key(sum, index));
  }
}

/// For features that fit in registers. Only about a third of a packet's pixels want any one leaf, so at a leaf the
/// roles turn: each lane holds a sample, and the pixels that want the leaf are broadcast to them one by one.
template <Metric M, int Width>
class NarrowPacket {
 public:
  /// A pixel's features and its reach, in whole float4s.
  static constexpr int shared_floats = (Width + 4) / 4 * 4;

  __device__ NarrowPacket(const math::TreeView& tree, const float* pixel, float* shared)
      : tree_(tree), shared_(shared), lane_(threadIdx.x % warp_size) {
#pragma unroll
    for (int i = 0; i < Width; ++i) shared_[lane_ * shared_floats + i] = pixel_[i] = pixel[i];
    for (int i = Width; i < shared_floats; ++i) shared_[lane_ * shared_floats + i] = HUGE_VALF;
    __syncwarp();
  }

  __device__ void bound_children(math::NodeRef node, float& first, float& second) const {
    const float4* boxes = reinterpret_cast<const float4*>(tree_.boxes) + static_cast<std::size_t>(node) * Width;
#pragma unroll
    for (int i = 0; i < Width; ++i) add_gaps<M>(pixel_[i], __ldg(boxes + i), first, second);
  }

  __device__ void scan(int leaf, unsigned wanting, Nearest& nearest) {
    const float* values = tree_.values + static_cast<std::size_t>(leaf) * (Width * warp_size);
    float sample[Width];
#pragma unroll
    for (int i = 0; i < Width; ++i) sample[i] = __ldg(values + i * warp_size + lane_);

    unsigned near = 0;  // the slots within reach of this lane's pixel
    do {
      const int owner = 31 - __clz(static_cast<int>(wanting));
      wanting ^= 1U << owner;
      alignas(16) float other[shared_floats];
#pragma unroll
      for (int i = 0; i < shared_floats / 4; ++i) {
        reinterpret_cast<float4*>(other)[i] = reinterpret_cast<const float4*>(shared_ + owner * shared_floats)[i];
      }
      const float head = other[0] - sample[0];
      float sum = M == Metric::manhattan ? fabsf(head) : head * head;
#pragma unroll
      for (int i = 1; i < Width; ++i) sum = add_quickly<M>(sum, other[i] - sample[i]);
      const unsigned slots = __ballot_sync(whole_warp, sum <= other[Width]);
      if (lane_ == owner) near = slots;
    } while (wanting != 0);
    if (!__any_sync(whole_warp, near != 0)) return;

    score_slots<M>(tree_, leaf, near, pixel_, Width, nearest);
    __syncwarp();
    shared_[lane_ * shared_floats + Width] = reach_of(nearest, Width);
    __syncwarp();
  }

 private:
  const math::TreeView& tree_;
  float* shared_;
  int lane_;
  float pixel_[Width];
};

/// For any number of features, in fours: each lane sums its pixel's distances to all of a leaf's samples at once. The
/// samples pass through shared memory, which broadcasts them faster than the cache does.
template <Metric M>
class WidePacket {
 public:
  static constexpr int shared_floats = 4;

  __device__ WidePacket(const math::TreeView& tree, const float* pixel, float* shared)
      : tree_(tree), pixel_(pixel), shared_(reinterpret_cast<float4*>(shared)) {}

  __device__ void bound_children(math::NodeRef node, float& first, float& second) const {
    const auto* boxes = reinterpret_cast<const float4*>(tree_.boxes_of(node));
    for (int i = 0; i < tree_.width; i += 4) {
      const Four values = Four::load(pixel_ + i);
#pragma unroll
      for (int j = 0; j < 4; ++j) add_gaps<M>(values.at[j], __ldg(boxes + i + j), first, second);
    }
  }

  __device__ void scan(int leaf, unsigned /*wanting*/, Nearest& nearest) {
    const int lane = threadIdx.x % warp_size;
    const auto* staged = reinterpret_cast<const float*>(shared_);
    const auto* values = reinterpret_cast<const float4*>(tree_.values_of(leaf)) + lane;
    float sums[warp_size] = {};
    for (int i = 0; i < tree_.width; i += 4, values += warp_size) {
      const Four four = Four::load(pixel_ + i);
      const float4 next = __ldg(values);
      __syncwarp();
      shared_[lane] = next;
      __syncwarp();
#pragma unroll
      for (int at = 0; at < 4 * warp_size; at += 4) {
        const Four samples = Four::load(staged + at);
#pragma unroll
        for (int j = 0; j < 4; ++j)
          sums[at % warp_size + j] = add_quickly<M>(sums[at % warp_size + j], four.at[at / warp_size] - samples.at[j]);
      }
    }
    const float reach = reach_of(nearest, tree_.width);
    float least = sums[0];
#pragma unroll
    for (int slot = 1; slot < warp_size; ++slot) least = fminf(least, sums[slot]);
    if (least > reach) return;
    unsigned near = 0;
#pragma unroll
    for (int slot = 0; slot < warp_size; ++slot) near |= (sums[slot] <= reach ? 1U : 0U) << slot;
    score_slots<M>(tree_, leaf, near, pixel_, tree_.width, nearest);
  }

 private:
  using Four = PixelRun<float, 4>;

  const math::TreeView& tree_;
  const float* pixel_;
  float4* shared_;
};

/// Depth first, into the child that more lanes are nearer to. A lane that is not `live` wants nothing.
template <class Packet>
__device__ void walk(const math::TreeView& tree, Packet& packet, bool live, Nearest& nearest) {
  math::NodeRef waiting = 0;  // lane i keeps entry i of the stack
  float waiting_bounds[math::deepest_tree];
  const int lane = threadIdx.x % warp_size;
  int depth = 0;
  float reach = live ? HUGE_VALF : -1;
  unsigned wanting = __ballot_sync(whole_warp, live);
  for (math::NodeRef ref = tree.root;;) {
    if (ref < 0) {
      packet.scan(~ref, wanting, nearest);
      if (live) reach = reach_of(nearest, tree.width);
    } else {
      const int2 children = __ldg(reinterpret_cast<const int2*>(tree.nodes[ref].child));
      float first = 0;
      float second = 0;
      packet.bound_children(ref, first, second);
      const unsigned want_first = __ballot_sync(whole_warp, first <= reach);
      const unsigned want_second = __ballot_sync(whole_warp, second <= reach);
      if ((want_first | want_second) != 0) {
        const unsigned for_second = want_second & __ballot_sync(whole_warp, second < first);
        const bool swap = 2 * __popc(for_second) > __popc(want_first | want_second);
        if (want_first != 0 && want_second != 0) {
          if (lane == depth) waiting = swap ? children.x : children.y;
          waiting_bounds[depth++] = swap ? first : second;
        }
        ref = swap ? children.y : children.x;
        wanting = swap ? want_second : want_first;
        continue;
      }
    }
    do {
      if (depth == 0) return;
      wanting = __ballot_sync(whole_warp, waiting_bounds[--depth] <= reach);
    } while (wanting == 0);
    ref = __shfl_sync(whole_warp, waiting, depth);
  }
}

}  // namespace geo::gpu
