// The bounds of float_bounds_inl.hpp in 16-bit lanes, which hold twice as many, for pixels in a `ShortTree`'s range.

// Highway compiles this once for each instruction set, and this guard lets it.
#if defined(GEO_SEARCH_SHORT_BOUNDS) == defined(HWY_TARGET_TOGGLE)
#ifdef GEO_SEARCH_SHORT_BOUNDS
#undef GEO_SEARCH_SHORT_BOUNDS
#else
#define GEO_SEARCH_SHORT_BOUNDS
#endif

#include "geo/search/packet_walk.hpp"
#include "geo/search/vectors_inl.hpp"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {
using math::Metric;

/// Rounding moves each feature of a pixel and of a sample by half a step, and the reach allows for both.
template <Metric M, int Width>
class ShortBounds {
 public:
  /// `pixels` are [feature][lane].
  ShortBounds(const PacketJob& job, const float* pixels) : tree_(*job.short_tree) {
    constexpr float step = 1.01F;  // with the rounding of the floats themselves
    slack_ = step * math::distance_of_sum(static_cast<float>(job.tree.width), M);
    Ints codes[2 * words];
    auto outside = hn::FirstN(floats, 0);
    for (int i = 0; i < 2 * words; ++i) {
      codes[i] = hn::Zero(ints);
      if (i >= job.tree.width) continue;
      const Floats offset = hn::Load(floats, pixels + i * lanes) - hn::Set(floats, tree_.origins[i]);
      const Floats position = offset * hn::Set(floats, tree_.scale);
      const Floats inside = hn::Min(hn::Max(position, hn::Zero(floats)), hn::Set(floats, tree_.largest));
      outside = hn::Or(outside, position != inside);
      codes[i] = hn::NearestInt(inside);
      terms_ = terms_ + (manhattan ? codes[i] : codes[i] * codes[i]);
    }
    in_range_ = hn::AllFalse(floats, outside);
    for (int i = 0; i < words; ++i) {
      const Ints word = codes[manhattan ? i : 2 * i] | hn::ShiftLeft<16>(codes[manhattan ? i : 2 * i + 1]);
      hn::Store(word, ints, pixels_[i]);
    }
  }

  /// If not, the bounds hold but may prune nothing.
  bool in_range() const { return in_range_; }

  HWY_INLINE Floats set_reach(Floats reach) {
    const Floats scale = hn::Set(floats, tree_.scale * math::length_margin);
    const Floats length = hn::MulAdd(manhattan ? reach : hn::Sqrt(reach), scale, hn::Set(floats, slack_));
    const Floats sum = hn::Min(manhattan ? length : length * length, hn::Set(floats, ShortTree::largest_sum(M)));
    const Ints limit = hn::ConvertTo(ints, sum) + hn::Set(ints, 1);
    if (manhattan) {
      const Ints half = hn::ShiftRight<1>(limit + terms_ + hn::Set(ints, 1)) & hn::Set(ints, 0xffff);
      hn::Store(half | hn::ShiftLeft<16>(half), ints, limits_);
    } else {
      hn::Store(limit - terms_, ints, limits_);
    }
    return sum;
  }

  HWY_INLINE void bound_children(math::NodeRef node, Floats& first, Floats& second) const {
    constexpr int sides = manhattan ? 1 : 2;
    const std::int32_t* box = tree_.boxes.data() + static_cast<std::size_t>(node) * words * sides * 2;
    Ints sums[2] = {hn::Zero(ints), hn::Zero(ints)};
    unrolled<words * sides>([&](int i) HWY_ATTR {
      const Shorts value = hn::BitCast(shorts, hn::Load(ints, pixels_[i / sides]));
      const Shorts gap = hn::Max(value, broadcast(box[2 * i])) - hn::Min(value, broadcast(box[2 * i + 1]));
      sums[i % sides] = sums[i % sides] + (manhattan ? hn::BitCast(ints, gap) : pair_products(gap, gap));
    });
    const Ints low_half = hn::Set(ints, 0xffff);
    first = hn::ConvertTo(floats, manhattan ? sums[0] & low_half : sums[0]);
    second = hn::ConvertTo(floats, manhattan ? hn::ShiftRight<16>(sums[0]) & low_half : sums[1]);
  }

  /// Manhattan uses Σ|a − b| = 2 Σ max(a, b) − Σ a − Σ b. Its sums may wrap round, but what they end at fits 16 bits.
  /// Euclidean uses Σ(a − b)² = Σ a² + Σ b² − 2 Σ a b.
  HWY_INLINE std::uint32_t screen(int leaf, std::uint32_t wanting) const {
    using Tag = std::conditional_t<manhattan, decltype(shorts), decltype(ints)>;
    constexpr std::remove_const_t<Tag> tag;
    constexpr int slots = hn::MaxLanes(tag);
    constexpr int vectors = packet_leaf_size / slots;
    const std::int32_t* rows = tree_.leaves.data() + static_cast<std::size_t>(leaf) * (words + 1) * vectors * lanes;
    const auto load = [&](int row, int vector)
                          HWY_ATTR { return hn::Load(ints, rows + (row * vectors + vector) * lanes); };
    decltype(hn::Zero(tag)) least[vectors];
    unrolled<vectors>([&](int v) HWY_ATTR { least[v] = hn::Set(tag, 1); });
    for (; wanting != 0; wanting &= wanting - 1) {
      const std::size_t pixel = std::countr_zero(wanting);
      unrolled<vectors>([&](int v) HWY_ATTR {
        auto excess = hn::BitCast(tag, load(words, v)) - hn::BitCast(tag, hn::Set(ints, limits_[pixel]));
        unrolled<words>([&](int i) HWY_ATTR {
          const Shorts samples = hn::BitCast(shorts, load(i, v));
          if constexpr (manhattan) {
            excess = excess + hn::Max(samples, broadcast(pixels_[i][pixel]));
          } else {
            excess = excess + pair_products(samples, broadcast(pixels_[i][pixel]));
          }
        });
        least[v] = hn::Min(least[v], excess);
      });
    }
    std::uint32_t near = 0;
    unrolled<vectors>([&](int v) HWY_ATTR { near |= lanes_where(tag, least[v] < hn::Set(tag, 1)) << v * slots; });
    return near;
  }

 private:
  static constexpr bool manhattan = M == Metric::manhattan;
  static constexpr int words = ShortTree::words_for(M, Width);

  static HWY_INLINE Shorts broadcast(std::int32_t word) { return hn::BitCast(shorts, hn::Set(ints, word)); }

  Ints terms_ = hn::Zero(ints);  // Σ a, or Σ a²
  HWY_ALIGN std::int32_t pixels_[words][lanes] = {};
  HWY_ALIGN std::int32_t limits_[lanes] = {};
  const ShortTree& tree_;
  float slack_ = 0;
  bool in_range_ = false;
};

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
