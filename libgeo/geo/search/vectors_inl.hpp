// The vectors of the searches on the CPU.

// Highway compiles this once for each instruction set, and this guard lets it.
#if defined(GEO_SEARCH_VECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef GEO_SEARCH_VECTORS
#undef GEO_SEARCH_VECTORS
#else
#define GEO_SEARCH_VECTORS
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> floats;
constexpr hn::RebindToSigned<decltype(floats)> ints;
constexpr int lanes = hn::MaxLanes(floats);
using Floats = hn::Vec<decltype(floats)>;
using Ints = hn::Vec<decltype(ints)>;

template <int Count, class Body>
HWY_INLINE void unrolled(Body body) {
#pragma GCC unroll 32
  for (int i = 0; i < Count; ++i) body(i);
}

/// A bit for each lane.
template <class Tag>
HWY_INLINE std::uint32_t lanes_where(Tag tag, hn::Mask<Tag> mask) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(tag, mask, bytes);
  std::uint32_t bits = 0;
  unrolled<(hn::MaxLanes(Tag()) + 7) / 8>([&](int i) { bits |= static_cast<std::uint32_t>(bytes[i]) << 8 * i; });
  return bits;
}
HWY_INLINE std::uint32_t lanes_where(hn::Mask<decltype(floats)> mask) { return lanes_where(floats, mask); }

#if HWY_TARGET != HWY_SCALAR
constexpr hn::Repartition<std::int16_t, decltype(ints)> shorts;
constexpr hn::Repartition<std::uint64_t, decltype(ints)> longs;
using Shorts = hn::Vec<decltype(shorts)>;

/// Each 32-bit lane gets the sum of the two products in it.
HWY_INLINE Ints pair_products(Shorts a, Shorts b) {
  Ints rest = hn::Zero(ints);
  const Ints products = hn::ReorderWidenMulAccumulate(ints, a, b, hn::Zero(ints), rest);
  return hn::RearrangeToOddPlusEven(products, rest);
}
#endif

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
