#include "geo/search/packet_walk.hpp"

#include <algorithm>
#include <bit>

#include "geo/core/cancel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/search/packet_walk.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using math::Metric;

constexpr hn::CappedTag<float, 16> floats;
constexpr hn::RebindToSigned<decltype(floats)> ints;
constexpr int lanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;

template <int Count, class Body>
HWY_INLINE void unrolled(Body body) {
#pragma GCC unroll 16
  for (int i = 0; i < Count; ++i) body(i);
}

/// A bit for each lane.
HWY_INLINE std::uint32_t lanes_where(hn::Mask<decltype(floats)> mask) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(floats, mask, bytes);
  return bytes[0] | (lanes > 8 ? bytes[1] << 8 : 0);
}

/// A pixel in each lane, and the k nearest samples of each so far.
template <Metric M>
class Packet {
 public:
  explicit Packet(const PacketJob& job)
      : job_(job),
        tree_(job.tree),
        k_(job.spec.k),
        pixel_(static_cast<std::size_t>(lanes) * width()),
        sums_(static_cast<std::size_t>(lanes) * k_),
        samples_(sums_.size()) {}

  void search(std::span<const PacketEntry> entries) {
    load(entries);
    if (job_.spec.kind == SearchKind::brute) {
      for (int leaf = 0; leaf < tree_.leaves; ++leaf) scan(leaf, all_lanes);
    } else {
      walk();
    }
    math::Neighbour nearest[256];
    for (std::size_t lane = 0; lane < entries.size(); ++lane) {
      for (int i = 0; i < k_; ++i) {
        const std::size_t at = static_cast<std::size_t>(i) * lanes + lane;
        nearest[i] = math::neighbour_key(sums_[at], samples_[at]);
      }
      (*job_.found)(static_cast<std::uint32_t>(entries[lane]), nearest);
    }
  }

 private:
  static constexpr std::uint32_t all_lanes = (1U << lanes) - 1;

  HWY_INLINE int width() const { return tree_.width; }
  HWY_INLINE Floats feature(int index) const { return hn::Load(floats, pixel_.data() + index * lanes); }

  /// Spare lanes repeat the last pixel.
  void load(std::span<const PacketEntry> entries) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const float* row = job_.pixels->row(static_cast<std::uint32_t>(entries[std::min(lane, entries.size() - 1)]));
      for (int i = 0; i < width(); ++i) pixel_[i * lanes + lane] = row[i];
    }
    std::ranges::fill(sums_, HUGE_VALF);
    std::ranges::fill(samples_, math::no_sample);
    Floats sum = hn::Zero(floats);
    Floats size = hn::Zero(floats);
    for (int i = 0; i < width(); ++i) {
      sum = sum + feature(i);
      size = size + hn::Abs(feature(i));
    }
    screen_base_ = hn::MulAdd(size, hn::Set(floats, 2 * math::rounding_margin(width())), sum * hn::Set(floats, 0.5F));
    set_reach(hn::Set(floats, HUGE_VALF));
  }

  HWY_INLINE void set_reach(Floats reach) {
    const Floats share = hn::Set(floats, 0.5F + math::rounding_margin(width()));
    reach_ = reach;
    hn::Store(M == Metric::manhattan ? hn::MulAdd(reach, share, screen_base_) : reach, floats, limits_);
  }

  /// Depth first, into the child that more lanes are nearer to.
  void walk() {
    math::NodeRef waiting[math::deepest_tree];
    Floats waiting_bounds[math::deepest_tree];
    int depth = 0;
    std::uint32_t wanting = all_lanes;
    for (math::NodeRef ref = tree_.root;;) {
      if (ref < 0) {
        scan(~ref, wanting);
      } else {
        const math::TreeNode node = tree_.nodes[ref];
        Floats bounds[2];
        bound_children(ref, bounds[0], bounds[1]);
        const std::uint32_t wants[] = {lanes_where(bounds[0] <= reach_), lanes_where(bounds[1] <= reach_)};
        if ((wants[0] | wants[1]) != 0) {
          const int for_second = std::popcount(wants[1] & lanes_where(bounds[1] < bounds[0]));
          const int nearer = 2 * for_second > std::popcount(wants[0] | wants[1]) ? 1 : 0;
          waiting[depth] = node.child[1 - nearer];
          waiting_bounds[depth] = bounds[1 - nearer];
          depth += wants[1 - nearer] != 0 ? 1 : 0;
          ref = node.child[nearer];
          wanting = wants[nearer];
          continue;
        }
      }
      do {
        if (depth == 0) return;
        wanting = lanes_where(waiting_bounds[--depth] <= reach_);
      } while (wanting == 0);
      ref = waiting[depth];
    }
  }

  static HWY_INLINE Floats add_gap(Floats sum, Floats value, float low, float high) {
    const Floats gap = hn::Max(value, hn::Set(floats, low)) - hn::Min(value, hn::Set(floats, high));
    return M == Metric::manhattan ? sum + gap : hn::MulAdd(gap, gap, sum);
  }

  static HWY_INLINE Floats add_square(Floats sum, Floats difference) { return hn::MulAdd(difference, difference, sum); }

  HWY_INLINE void bound_children(math::NodeRef node, Floats& first, Floats& second) const {
    const float* box = tree_.boxes_of(node);
    first = second = hn::Zero(floats);
    for (int i = 0; i < width(); ++i, box += 4) {
      const Floats value = feature(i);
      first = add_gap(first, value, box[0], box[1]);
      second = add_gap(second, value, box[2], box[3]);
    }
  }

  /// A bit for each slot of the leaf that may be within reach of a `wanting` lane. Fewer than half of the lanes want
  /// any one leaf, so here the roles turn: the lanes hold samples, and those pixels are broadcast, two at a time.
  ///
  /// Few samples are within reach, so this takes two operations a feature where the exact sum takes three. For
  /// Manhattan it uses Σ|a − b| = 2 Σ max(a, b) − Σ a − Σ b, whose rounding error grows with Σ|a| + Σ|b|, and so at
  /// most with 2 Σ|a| plus the distance: the limits allow for both.
  HWY_INLINE std::uint32_t screen(int leaf, std::uint32_t wanting) const {
    constexpr int vectors = std::min(packet_leaf_size / lanes, 4);
    std::uint32_t near = 0;
    for (int first = 0; first < packet_leaf_size; first += vectors * lanes) {
      const float* halves = job_.half_sums + static_cast<std::size_t>(leaf) * packet_leaf_size + first;
      Floats least[vectors];
      unrolled<vectors>([&](int v) HWY_ATTR { least[v] = hn::Set(floats, 1); });
      for (std::uint32_t left = wanting; left != 0;) {
        const int pair[] = {std::countr_zero(left), 31 - std::countl_zero(left)};
        left &= (left - 1) & ~(1U << pair[1]);
        Floats excess[2 * vectors];
        unrolled<2 * vectors>([&](int j) HWY_ATTR {
          const Floats start = M == Metric::manhattan ? hn::Load(floats, halves + j / 2 * lanes) : hn::Zero(floats);
          excess[j] = start - hn::Set(floats, limits_[pair[j % 2]]);
        });
        const float* values = tree_.values_of(leaf) + first;
        const float* pixels = pixel_.data();
        for (int i = width(); i > 0; --i, values += packet_leaf_size, pixels += lanes) {
          unrolled<2 * vectors>([&](int j) HWY_ATTR {
            const Floats sample = hn::Load(floats, values + j / 2 * lanes);
            const Floats value = hn::Set(floats, pixels[pair[j % 2]]);
            excess[j] =
                M == Metric::manhattan ? excess[j] + hn::Max(value, sample) : add_square(excess[j], value - sample);
          });
        }
        unrolled<2 * vectors>([&](int j) HWY_ATTR { least[j / 2] = hn::Min(least[j / 2], excess[j]); });
      }
      unrolled<vectors>([&](int v)
                            HWY_ATTR { near |= lanes_where(least[v] <= hn::Zero(floats)) << (first + v * lanes); });
    }
    return near;
  }

  HWY_INLINE void scan(int leaf, std::uint32_t wanting) {
    std::uint32_t near = screen(leaf, wanting);
    if (near == 0) return;
    for (; near != 0; near &= near - 1) {
      const int slot = std::countr_zero(near);
      const float* values = tree_.values_of(leaf) + slot;
      Floats sum = hn::Zero(floats);
      for (int i = 0; i < width(); ++i, values += packet_leaf_size) {
        const Floats difference = feature(i) - hn::Set(floats, *values);
        sum = sum + (M == Metric::manhattan ? hn::Abs(difference) : difference * difference);
      }
      insert(sum, tree_.samples[static_cast<std::size_t>(leaf) * packet_leaf_size + slot]);
    }
    const Floats worst = hn::Load(floats, sums_.data() + (k_ - 1) * lanes);
    set_reach(hn::MulAdd(worst, hn::Set(floats, math::reach_of(1, width())), hn::Set(floats, math::reach_of(0, 0))));
  }

  /// Puts the sample into each lane's sorted list, from the far end; where it is too far nothing changes.
  HWY_INLINE void insert(Floats new_sum, std::uint32_t new_sample) {
    const auto sum = hn::BitCast(ints, new_sum);
    const auto sample = hn::Set(ints, static_cast<std::int32_t>(new_sample));
    auto* sums = reinterpret_cast<std::int32_t*>(sums_.data());
    std::int32_t* samples = samples_.data();
    int at = (k_ - 1) * lanes;
    auto held_sum = hn::Load(ints, sums + at);
    auto held_sample = hn::Load(ints, samples + at);
    // As integers, (sum, sample) < (held sum, held sample) is sum − [sample < held sample] < held sum.
    auto precedes = sum + hn::VecFromMask(ints, sample < held_sample) < held_sum;
    for (; at > 0; at -= lanes) {
      if (HWY_UNLIKELY(k_ > 32) && hn::AllFalse(ints, precedes)) return;
      const auto next_sum = hn::Load(ints, sums + at - lanes);
      const auto next_sample = hn::Load(ints, samples + at - lanes);
      const auto precedes_next = sum + hn::VecFromMask(ints, sample < next_sample) < next_sum;
      hn::Store(hn::Max(next_sum, hn::Min(sum, held_sum)), ints, sums + at);
      hn::Store(hn::IfThenElse(precedes_next, next_sample, hn::IfThenElse(precedes, sample, held_sample)), ints,
                samples + at);
      held_sum = next_sum;
      held_sample = next_sample;
      precedes = precedes_next;
    }
    hn::Store(hn::Min(sum, held_sum), ints, sums);
    hn::Store(hn::IfThenElse(precedes, sample, held_sample), ints, samples);
  }

  Floats reach_{};
  Floats screen_base_{};
  HWY_ALIGN float limits_[lanes] = {};
  const PacketJob& job_;
  const math::TreeView tree_;
  const int k_;
  Buffer<float> pixel_;           // [feature][lane]
  Buffer<float> sums_;            // [rank][lane]
  Buffer<std::int32_t> samples_;  // [rank][lane]
};

template <Metric M>
void walk_all(const PacketJob& job, std::span<const PacketEntry> entries) {
  Packet<M> packet(job);
  for (std::size_t at = 0; at < entries.size(); at += lanes) {
    throw_if_cancelled();
    for (std::size_t next = at + lanes; next < std::min(at + std::size_t{2} * lanes, entries.size()); ++next) {
      __builtin_prefetch(job.pixels->row(static_cast<std::uint32_t>(entries[next])));
    }
    packet.search(entries.subspan(at, std::min<std::size_t>(lanes, entries.size() - at)));
  }
}

void walk_packets(const PacketJob& job, std::span<const PacketEntry> entries) {
  if (job.spec.metric == Metric::manhattan) {
    walk_all<Metric::manhattan>(job, entries);
  } else {
    walk_all<Metric::euclidean>(job, entries);
  }
}

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {

HWY_EXPORT(walk_packets);

void walk_packets(const PacketJob& job, std::span<const PacketEntry> entries) {
  HWY_DYNAMIC_DISPATCH(walk_packets)(job, entries);
}

Buffer<float> half_sums_of(const math::TreeView& tree) {
  Buffer<float> halves(static_cast<std::size_t>(tree.leaves) * tree.leaf_size);
  for (std::size_t slot = 0; slot < halves.size(); ++slot) {
    const float* values = tree.values_of(static_cast<int>(slot / tree.leaf_size)) + slot % tree.leaf_size;
    double sum = 0;
    for (int i = 0; i < tree.width; ++i, values += tree.leaf_size) sum += *values;
    halves[slot] = std::isfinite(sum) ? static_cast<float>(-sum / 2) : 0;
  }
  return halves;
}

}  // namespace geo::cpu
#endif
