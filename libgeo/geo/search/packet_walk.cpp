#include "geo/search/packet_walk.hpp"

#include <algorithm>
#include <bit>

#include "geo/core/cancel.hpp"
#include "geo/core/limits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/search/packet_walk.cpp"
#include <hwy/foreach_target.h>

#include "geo/search/float_bounds_inl.hpp"
#include "geo/search/nearest_lanes_inl.hpp"
#include "geo/search/short_bounds_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

/// A pixel in each lane, on its way through the tree.
template <Metric M>
class Packet {
 public:
  explicit Packet(const PacketJob& job)
      : job_(job),
        tree_(job.tree),
        pixels_(static_cast<std::size_t>(lanes) * tree_.width),
        means_(tree_.width),
        nearest_(job.spec.k) {}

  void search(std::span<const PacketEntry> entries) {
    load(entries);
    if (!walk_in_shorts(ShortWidths())) {
      FloatBounds<M> bounds(job_, pixels_.data());
      if (job_.spec.kind == SearchKind::brute) {
        update_reach(bounds);
        for (int leaf = 0; leaf < tree_.leaves; ++leaf) scan(bounds, leaf, all_lanes);
      } else {
        walk(bounds);
      }
    }
    math::Neighbour keys[limits::neighbours];
    for (std::size_t lane = 0; lane < entries.size(); ++lane) {
      nearest_.copy(static_cast<int>(lane), keys);
      (*job_.found)(static_cast<std::uint32_t>(entries[lane]), keys);
    }
  }

 private:
  static constexpr std::uint32_t all_lanes = (1U << lanes) - 1;

  /// The nodes that a walk has yet to enter.
  struct Waiting {
    static constexpr int most = 3 * math::deepest_tree;
    Floats gaps[most];  // from each lane to the node's box
    math::NodeRef refs[most];
  };

  /// Spare lanes repeat the last pixel.
  void load(std::span<const PacketEntry> entries) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const float* row = job_.pixels->row(static_cast<std::uint32_t>(entries[std::min(lane, entries.size() - 1)]));
      for (int i = 0; i < tree_.width; ++i) pixels_[i * lanes + lane] = row[i];
    }
    for (int i = 0; i < tree_.width; ++i)
      means_[i] = hn::GetLane(hn::SumOfLanes(floats, hn::Load(floats, &pixels_[i * lanes]))) / lanes;
    nearest_.clear();
  }

  /// Returns false if floats must do it.
  template <int... Widths>
  bool walk_in_shorts(std::integer_sequence<int, Widths...> /*widths*/) {
#if HWY_TARGET == HWY_SCALAR
    return false;
#else
    const auto try_to_walk = [&](auto bounds) HWY_ATTR {
      if (bounds.in_range()) walk(bounds);
      return bounds.in_range();
    };
    return job_.short_tree &&
           ((job_.short_tree->width == Widths && try_to_walk(ShortBounds<M, Widths>(job_, pixels_.data()))) || ...);
#endif
  }

  template <class Bounds>
  HWY_INLINE void update_reach(Bounds& bounds) {
    const Floats factor = hn::Set(floats, math::reach_of(1, tree_.width));
    reach_ = bounds.set_reach(hn::MulAdd(nearest_.worst(), factor, hn::Set(floats, math::reach_of(0, 0))));
  }

  /// If only the winner of a vote is wanted, and the first leaf has one class, other nodes with only that class are put
  /// off. Their samples could only add to its share, so a lane where it has a majority without them is done.
  template <class Bounds>
  HWY_NOINLINE void walk(Bounds& bounds) {
    Waiting later;
    int put_off = 0;
    std::uint16_t favourite = math::no_class;
    bool at_first_leaf = job_.vote != nullptr;
    update_reach(bounds);
    descend(bounds, tree_.root, hn::Zero(floats), all_lanes, [&](math::NodeRef ref, Floats gaps) HWY_ATTR {
      if (at_first_leaf && ref < 0) {
        favourite = job_.sole_classes[ref];
        at_first_leaf = false;
      }
      if (favourite == math::no_class || job_.sole_classes[ref] != favourite) return false;
      if (put_off == Waiting::most || hn::GetLane(nearest_.worst()) == HUGE_VALF) return false;
      later.refs[put_off] = ref;
      later.gaps[put_off++] = gaps;
      return true;
    });
    const std::uint32_t undecided = put_off > 0 ? lanes_without_majority(favourite) : 0;
    for (int i = 0; undecided != 0 && i < put_off; ++i)
      descend(bounds, later.refs[i], later.gaps[i], undecided, [](math::NodeRef, Floats) HWY_ATTR { return false; });
  }

  std::uint32_t lanes_without_majority(std::uint16_t favourite) const {
    constexpr float clear_majority = 0.501F;  // whatever the rounding
    std::uint32_t without = 0;
    math::Neighbour keys[limits::neighbours];
    for (int lane = 0; lane < lanes; ++lane) {
      nearest_.copy(lane, keys);
      const math::Prediction result = math::vote(*job_.vote, &keys[0], [](std::uint32_t, float) {});
      if (result.winner != favourite || result.confidence < clear_majority) without |= 1U << lane;
    }
    return without;
  }

  /// Searches below `top` for the lanes `live`, depth first, but for the nodes that `skip(ref, gaps)` takes. A step
  /// goes down two levels, since it waits longer for the one before than it takes to bound their boxes.
  template <class Bounds, class Skip>
  HWY_INLINE void descend(Bounds& bounds, math::NodeRef top, Floats gaps, std::uint32_t live, Skip skip) {
    Waiting waiting;
    waiting.refs[0] = top;
    waiting.gaps[0] = gaps;
    for (int count = 1; count > 0;) {
      const math::NodeRef ref = waiting.refs[--count];
      const std::uint32_t wanting = live & lanes_where(waiting.gaps[count] <= reach_);
      if (wanting == 0 || skip(ref, waiting.gaps[count])) continue;
      if (ref < 0) {
        scan(bounds, ~ref, wanting);
      } else {
        count = add_descendants<2>(bounds, ref, waiting, count);
      }
    }
  }

  /// Adds those within reach, and last the ones on the side of each split where the packet's mean lies.
  template <int Levels, class Bounds>
  HWY_INLINE int add_descendants(const Bounds& bounds, math::NodeRef ref, Waiting& waiting, int count) const {
    const math::TreeNode node = tree_.nodes[ref];
    const int nearer = means_[node.axis] >= node.split ? 1 : 0;
    if constexpr (Levels > 1) {
      if ((node.child[0] | node.child[1]) >= 0) {
        count = add_descendants<Levels - 1>(bounds, node.child[1 - nearer], waiting, count);
        return add_descendants<Levels - 1>(bounds, node.child[nearer], waiting, count);
      }
    }
    Floats gaps[2];
    bounds.bound_children(ref, gaps[0], gaps[1]);
    const int first = hn::AllFalse(floats, gaps[0] <= reach_) ? 0 : 1;
    const int second = hn::AllFalse(floats, gaps[1] <= reach_) ? 0 : 1;
    // Without a branch: a child that is not wanted lands just past the end.
    const int places[] = {count + (second & ~(nearer & first)), count + (first & (nearer | ~second))};
    unrolled<2>([&](int side) HWY_ATTR {
      waiting.refs[places[side]] = node.child[side];
      waiting.gaps[places[side]] = gaps[side];
    });
    return count + first + second;
  }

  template <class Bounds>
  HWY_INLINE void scan(Bounds& bounds, int leaf, std::uint32_t wanting) {
    const std::uint32_t near = bounds.screen(leaf, wanting);
    if (near == 0) return;
    score(leaf, near);
    update_reach(bounds);
  }

  /// Offers every lane the exact sums to a leaf's `slots`.
  HWY_NOINLINE void score(int leaf, std::uint32_t slots) {
    for (; slots != 0; slots &= slots - 1) {
      const int slot = std::countr_zero(slots);
      const float* values = tree_.values_of(leaf) + slot;
      Floats sum = hn::Zero(floats);
      for (int i = 0; i < tree_.width; ++i, values += packet_leaf_size) {
        const Floats difference = hn::Load(floats, &pixels_[i * lanes]) - hn::Set(floats, *values);
        sum = sum + (M == Metric::manhattan ? hn::Abs(difference) : difference * difference);
      }
      nearest_.insert(sum, tree_.samples[static_cast<std::size_t>(leaf) * packet_leaf_size + slot]);
    }
  }

  Floats reach_{};  // as the bounds in use measure it
  const PacketJob& job_;
  const math::TreeView tree_;
  Scratch<float> pixels_;  // [feature][lane]
  std::vector<float> means_;
  NearestLanes nearest_;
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
