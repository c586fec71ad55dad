// The k nearest samples so far of each pixel of a packet.

// Highway compiles this once for each instruction set, and this guard lets it.
#if defined(GEO_SEARCH_NEAREST_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef GEO_SEARCH_NEAREST_LANES
#undef GEO_SEARCH_NEAREST_LANES
#else
#define GEO_SEARCH_NEAREST_LANES
#endif

#include <algorithm>

#include "geo/core/buffer.hpp"
#include "geo/math/neighbour.hpp"
#include "geo/search/vectors_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

/// A sorted list in each lane. The bits of a key are those of a finite double, and sort alike. Doubles have a quick
/// minimum and maximum on every instruction set, which 64-bit integers do not.
class NearestLanes {
 public:
  explicit NearestLanes(int k) : k_(k), keys_(static_cast<std::size_t>(k) * lanes) {}

  void clear() { std::ranges::fill(keys_, std::bit_cast<double>(math::no_neighbour)); }

  void copy(int lane, math::Neighbour* to) const {
    const double* key = &keys_[lane % 2 * half + lane / 2];
    for (int rank = 0; rank < k_; ++rank, key += lanes) to[rank] = std::bit_cast<math::Neighbour>(*key);
  }

#if HWY_TARGET == HWY_SCALAR
  HWY_INLINE Floats worst() const {
    return hn::Set(floats, math::sum_of(std::bit_cast<math::Neighbour>(keys_.back())));
  }

  HWY_INLINE void insert(Floats sums, std::uint32_t sample) {
    auto key = std::bit_cast<double>(math::neighbour_key(hn::GetLane(sums), sample));
    for (double& held : keys_) {
      if (key < held) std::swap(key, held);
    }
  }
#else
  /// Each lane's k-th sum.
  HWY_INLINE Floats worst() const {
    const double* last = &keys_[(k_ - 1) * lanes];
    const auto even = hn::BitCast(longs, hn::Load(doubles, last));
    const auto odd = hn::BitCast(floats, hn::Load(doubles, last + half));
    return hn::OddEven(odd, hn::BitCast(floats, hn::ShiftRight<32>(even)));
  }

  /// Puts the sample into each lane's list, from the far end; where it is too far nothing changes.
  HWY_INLINE void insert(Floats sums, std::uint32_t sample) {
    const Floats index = hn::BitCast(floats, hn::Set(ints, static_cast<std::int32_t>(sample)));
    const Floats raised = hn::BitCast(floats, hn::ShiftLeft<32>(hn::BitCast(longs, sums)));
    const Doubles keys[] = {hn::BitCast(doubles, hn::OddEven(raised, index)),
                            hn::BitCast(doubles, hn::OddEven(sums, index))};
    double* const first = keys_.data();
    double* at = first + (k_ - 1) * lanes;
    Doubles held[] = {hn::Load(doubles, at), hn::Load(doubles, at + half)};
    const auto shift_one_rank = [&]() HWY_ATTR {
      unrolled<2>([&](int side) HWY_ATTR {
        const Doubles next = hn::Load(doubles, at - lanes + side * half);
        hn::Store(hn::Max(next, hn::Min(keys[side], held[side])), doubles, at + side * half);
        held[side] = next;
      });
      at -= lanes;
    };
    while (HWY_UNLIKELY(at > first + long_list * lanes)) {
      if (hn::AllFalse(doubles, hn::Or(keys[0] < held[0], keys[1] < held[1]))) return;
      shift_one_rank();
    }
#pragma GCC unroll 2
    while (at > first) shift_one_rank();
    unrolled<2>([&](int side) HWY_ATTR { hn::Store(hn::Min(keys[side], held[side]), doubles, at + side * half); });
  }
#endif

 private:
  static constexpr int half = lanes / 2;
#if HWY_TARGET != HWY_SCALAR
  /// Only beyond this rank does it pay to ask whether any lane still changes.
  static constexpr int long_list = 24;
  static constexpr hn::Repartition<double, decltype(floats)> doubles{};
  using Doubles = hn::Vec<decltype(doubles)>;
#endif

  int k_;
  Scratch<double> keys_;  // [rank][even lanes, then odd]
};

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
