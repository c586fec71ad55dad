// Lower bounds on the distances from a packet's pixels to boxes and samples, in floats. They suit any values.

// Highway compiles this once for each instruction set, and this guard lets it.
#if defined(GEO_SEARCH_FLOAT_BOUNDS) == defined(HWY_TARGET_TOGGLE)
#ifdef GEO_SEARCH_FLOAT_BOUNDS
#undef GEO_SEARCH_FLOAT_BOUNDS
#else
#define GEO_SEARCH_FLOAT_BOUNDS
#endif

#include "geo/search/packet_walk.hpp"
#include "geo/search/vectors_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {
using math::Metric;

template <Metric M>
class FloatBounds {
 public:
  /// `pixels` are [feature][lane].
  FloatBounds(const PacketJob& job, const float* pixels) : tree_(job.tree), half_sums_(job.half_sums), pixels_(pixels) {
    Floats sum = hn::Zero(floats);
    Floats size = hn::Zero(floats);
    for (int i = 0; i < tree_.width; ++i) {
      sum = sum + feature(i);
      size = size + hn::Abs(feature(i));
    }
    screen_base_ =
        hn::MulAdd(size, hn::Set(floats, 2 * math::rounding_margin(tree_.width)), sum * hn::Set(floats, 0.5F));
  }

  /// Takes the `math::reach_of` each lane, and returns the largest bound of a box within it.
  HWY_INLINE Floats set_reach(Floats reach) {
    const Floats share = hn::Set(floats, 0.5F + math::rounding_margin(tree_.width));
    hn::Store(M == Metric::manhattan ? hn::MulAdd(reach, share, screen_base_) : reach, floats, limits_);
    return reach;
  }

  HWY_INLINE void bound_children(math::NodeRef node, Floats& first, Floats& second) const {
    const float* box = tree_.boxes_of(node);
    first = second = hn::Zero(floats);
    for (int i = 0; i < tree_.width; ++i, box += 4) {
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
      const float* halves = half_sums_ + static_cast<std::size_t>(leaf) * packet_leaf_size + first;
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
        const float* pixels = pixels_;
        for (int i = tree_.width; i > 0; --i, values += packet_leaf_size, pixels += lanes) {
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

 private:
  HWY_INLINE Floats feature(int index) const { return hn::Load(floats, pixels_ + index * lanes); }

  static HWY_INLINE Floats add_square(Floats sum, Floats difference) { return hn::MulAdd(difference, difference, sum); }

  static HWY_INLINE Floats add_gap(Floats sum, Floats value, float low, float high) {
    const Floats gap = hn::Max(value, hn::Set(floats, low)) - hn::Min(value, hn::Set(floats, high));
    return M == Metric::manhattan ? sum + gap : add_square(sum, gap);
  }

  Floats screen_base_{};
  HWY_ALIGN float limits_[lanes] = {};
  const math::TreeView tree_;
  const float* half_sums_;
  const float* pixels_;
};

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
