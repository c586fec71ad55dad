#include "geo/cpu/packet_walk.hpp"

#include <algorithm>
#include <bit>

#include "geo/core/cancel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/cpu/packet_walk.cpp"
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

/// A pixel in each lane, and the k nearest samples of each so far. `Width` is the number of features, or 0 if
/// that is known only at run time.
template <Metric M, int Width>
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
      for (int leaf = 0; leaf < tree_.leaves; ++leaf) scan(leaf);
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
  HWY_INLINE int width() const { return Width > 0 ? Width : tree_.width; }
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
    reach_ = hn::Set(floats, HUGE_VALF);
  }

  /// Depth first, into the child that more lanes are nearer to.
  void walk() {
    math::NodeRef waiting[math::deepest_tree];
    Floats waiting_bounds[math::deepest_tree];
    int depth = 0;
    for (math::NodeRef ref = tree_.root;;) {
      if (ref < 0) {
        scan(~ref);
      } else {
        Floats bounds[2];
        bound_children(ref, bounds[0], bounds[1]);
        const auto wants_first = bounds[0] <= reach_;
        const auto wants_second = bounds[1] <= reach_;
        const auto wants_any = hn::Or(wants_first, wants_second);
        if (!hn::AllFalse(floats, wants_any)) {
          const std::size_t for_second = hn::CountTrue(floats, hn::And(wants_second, bounds[1] < bounds[0]));
          const int nearer = 2 * for_second > hn::CountTrue(floats, wants_any) ? 1 : 0;
          waiting[depth] = tree_.nodes[ref].child[1 - nearer];
          waiting_bounds[depth] = bounds[1 - nearer];
          depth += hn::AllFalse(floats, bounds[1 - nearer] <= reach_) ? 0 : 1;
          ref = tree_.nodes[ref].child[nearer];
          continue;
        }
      }
      do {
        if (depth == 0) return;
        --depth;
      } while (hn::AllFalse(floats, waiting_bounds[depth] <= reach_));
      ref = waiting[depth];
    }
  }

  static HWY_INLINE Floats add_quickly(Floats sum, Floats difference) {
    return M == Metric::manhattan ? sum + hn::Abs(difference) : hn::MulAdd(difference, difference, sum);
  }

  HWY_INLINE void bound_children(math::NodeRef node, Floats& first, Floats& second) const {
    const float* box = tree_.boxes_of(node);
    first = second = hn::Zero(floats);
    for (int i = 0; i < width(); ++i, box += 4) {
      const Floats value = feature(i);
      first = add_quickly(first, value - hn::Min(hn::Max(value, hn::Set(floats, box[0])), hn::Set(floats, box[1])));
      second = add_quickly(second, value - hn::Min(hn::Max(value, hn::Set(floats, box[2])), hn::Set(floats, box[3])));
    }
  }

  /// A bit for each slot of the leaf that may be within reach of some lane. Few are, so this takes two operations
  /// a feature where the exact sum takes three. For Manhattan it uses Σ|a − b| = 2 Σ max(a, b) − Σ a − Σ b, whose
  /// rounding error grows with Σ|a| + Σ|b|, and so at most with 2 Σ|a| plus the distance: the limit allows for both.
  HWY_INLINE std::uint32_t screen(int leaf) const {
    constexpr int batch = 8;
    const Floats share = hn::Set(floats, 0.5F + math::rounding_margin(width()));
    const Floats limit = M == Metric::manhattan ? hn::MulAdd(reach_, share, screen_base_) : reach_;
    std::uint32_t near = 0;
    for (int first = 0; first < packet_leaf_size; first += batch) {
      const float* halves = job_.half_sums + static_cast<std::size_t>(leaf) * packet_leaf_size + first;
      const float* values = tree_.values_of(leaf) + first;
      Floats sums[batch];
#pragma GCC unroll 8
      for (int j = 0; j < batch; ++j) sums[j] = M == Metric::manhattan ? hn::Set(floats, halves[j]) : hn::Zero(floats);
      for (int i = 0; i < width(); ++i, values += packet_leaf_size) {
        const Floats value = feature(i);
#pragma GCC unroll 8
        for (int j = 0; j < batch; ++j) {
          const Floats sample = hn::Set(floats, values[j]);
          sums[j] = M == Metric::manhattan ? sums[j] + hn::Max(value, sample) : add_quickly(sums[j], value - sample);
        }
      }
#pragma GCC unroll 8
      for (int j = 0; j < batch; ++j) near |= (hn::AllFalse(floats, sums[j] <= limit) ? 0U : 1U) << (first + j);
    }
    return near;
  }

  HWY_INLINE void scan(int leaf) {
    std::uint32_t near = screen(leaf);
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
    reach_ = hn::MulAdd(worst, hn::Set(floats, math::reach_of(1, width())), hn::Set(floats, math::reach_of(0, 0)));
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
  const PacketJob& job_;
  const math::TreeView tree_;
  const int k_;
  Buffer<float> pixel_;           // [feature][lane]
  Buffer<float> sums_;            // [rank][lane]
  Buffer<std::int32_t> samples_;  // [rank][lane]
};

template <Metric M, int Width>
void walk_all(const PacketJob& job, std::span<const PacketEntry> entries) {
  Packet<M, Width> packet(job);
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
    walk_all<Metric::manhattan, 0>(job, entries);
  } else {
    walk_all<Metric::euclidean, 0>(job, entries);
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
    halves[slot] = static_cast<float>(-sum / 2);
  }
  return halves;
}

}  // namespace geo::cpu
#endif
