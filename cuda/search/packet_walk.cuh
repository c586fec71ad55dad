#pragma once

// The search of one warp: a pixel in each lane, walking the tree together.

#include "cuda/launch.cuh"
#include "geo/math/neighbour.hpp"
#include "geo/math/tree_view.hpp"

namespace geo::gpu {

using math::Metric;
using math::Neighbour;

/// One lane's k nearest samples so far: a heap with the farthest on top.
class Nearest {
 public:
  using Keys = math::Strided<Neighbour, warp_size>;

  __device__ Nearest(Keys keys, int k) : keys_(keys), k_(k) {
    for (int i = 0; i < k; ++i) keys_[i] = math::no_neighbour;
  }

  __device__ float worst() const { return math::sum_of(top_); }

  __device__ void offer(Neighbour key) {
    if (key >= top_) return;
    sink(key, k_);
    top_ = keys_[0];
  }

  /// Ends the heap.
  __device__ Keys sorted() {
    for (int size = k_ - 1; size > 0; --size) {
      const Neighbour last = keys_[size];
      keys_[size] = keys_[0];
      sink(last, size);
    }
    return keys_;
  }

 private:
  /// Puts `key` in place of the top of the first `size` keys.
  __device__ void sink(Neighbour key, int size) {
    int at = 0;
    for (int child = 1; child < size; child = 2 * at + 1) {
      const Neighbour left = keys_[child];
      const Neighbour right = child + 1 < size ? keys_[child + 1] : 0;
      const Neighbour larger = max(left, right);
      if (larger <= key) break;
      keys_[at] = larger;
      at = right > left ? child + 1 : child;
    }
    keys_[at] = key;
  }

  Keys keys_;
  int k_;
  Neighbour top_ = math::no_neighbour;
};

template <Metric M>
__device__ inline float add_quickly(float sum, float difference) {
  return M == Metric::manhattan ? sum + fabsf(difference) : fmaf(difference, difference, sum);
}

template <Metric M>
__device__ inline void add_gaps(float value, float4 box, float& first, float& second) {
  first = add_quickly<M>(first, value - fminf(fmaxf(value, box.x), box.y));
  second = add_quickly<M>(second, value - fminf(fmaxf(value, box.z), box.w));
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

    while (near != 0) {
      const int slot = 31 - __clz(static_cast<int>(near));
      near ^= 1U << slot;
      const std::uint32_t index = __ldg(tree_.samples + leaf * warp_size + slot);
      float sum = 0;
#pragma unroll
      for (int i = 0; i < Width; ++i) sum = math::add_term<M>(sum, pixel_[i] - __ldg(values + i * warp_size + slot));
      nearest.offer(math::neighbour_key(sum, index));
    }
    __syncwarp();
    shared_[lane_ * shared_floats + Width] = math::reach_of(nearest.worst(), Width);
    __syncwarp();
  }

 private:
  const math::TreeView& tree_;
  float* shared_;
  int lane_;
  float pixel_[Width];
};

/// For any number of features, in fours: each lane sums its pixel's distances to all of a leaf's samples at once.
template <Metric M>
class WidePacket {
 public:
  static constexpr int shared_floats = 0;

  __device__ WidePacket(const math::TreeView& tree, const float* pixel, float* /*shared*/)
      : tree_(tree), pixel_(pixel) {}

  __device__ void bound_children(math::NodeRef node, float& first, float& second) const {
    const auto* boxes = reinterpret_cast<const float4*>(tree_.boxes_of(node));
    for_each_feature([&](int i, float value) { add_gaps<M>(value, __ldg(boxes + i), first, second); });
  }

  __device__ void scan(int leaf, unsigned /*wanting*/, Nearest& nearest) {
    const auto* values = reinterpret_cast<const float4*>(tree_.values_of(leaf));
    float sums[warp_size] = {};
    for_each_feature([&](int i, float value) {
#pragma unroll
      for (int slot = 0; slot < warp_size; slot += 4) {
        const float4 samples = __ldg(values + (i * warp_size + slot) / 4);
        sums[slot] = math::add_term<M>(sums[slot], value - samples.x);
        sums[slot + 1] = math::add_term<M>(sums[slot + 1], value - samples.y);
        sums[slot + 2] = math::add_term<M>(sums[slot + 2], value - samples.z);
        sums[slot + 3] = math::add_term<M>(sums[slot + 3], value - samples.w);
      }
    });
    unsigned near = 0;
#pragma unroll
    for (int slot = 0; slot < warp_size; ++slot) near |= (sums[slot] <= nearest.worst() ? 1U : 0U) << slot;
    for (; near != 0; near &= near - 1) {
      const int slot = __ffs(static_cast<int>(near)) - 1;
      float sum = 0;
#pragma unroll  // A run-time index would move the sums out of their registers.
      for (int other = 0; other < warp_size; ++other) sum = other == slot ? sums[other] : sum;
      nearest.offer(math::neighbour_key(sum, __ldg(tree_.samples + leaf * warp_size + slot)));
    }
  }

 private:
  template <class Body>
  __device__ void for_each_feature(Body body) const {
    for (int i = 0; i < tree_.width; i += 4) {
      const float4 values = __ldg(reinterpret_cast<const float4*>(pixel_ + i));
      body(i, values.x);
      body(i + 1, values.y);
      body(i + 2, values.z);
      body(i + 3, values.w);
    }
  }

  const math::TreeView& tree_;
  const float* pixel_;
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
      if (live) reach = math::reach_of(nearest.worst(), tree.width);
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
