#include "geo/search/code_sums.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/search/code_sums.cpp"
#include <hwy/foreach_target.h>

#include "geo/search/vectors_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {
using math::block_size;
using math::Metric;

// Each load of samples serves this many pixels, and the sums of so many vectors of samples stay in registers.
constexpr int pixels_at_once = 4;
constexpr int vectors_at_once = lanes == 16 ? 2 : 1;

HWY_INLINE Ints load(const std::uint32_t* words) {
  return hn::Load(ints, reinterpret_cast<const std::int32_t*>(words));
}

// Each of these structs adds up `words` words of a pixel and of a vector of samples at a time, in `parts` vectors.

#if HWY_TARGET == HWY_SCALAR

struct Differences {
  static constexpr Metric metric = Metric::manhattan;
  static constexpr int words = 2;
  static constexpr int parts = 1;

  static HWY_INLINE Ints add(Ints sum, const std::uint32_t* pixel, const std::uint32_t* codes, int slot, int /*part*/) {
    const auto* own = reinterpret_cast<const std::uint8_t*>(pixel);
    const auto* other = reinterpret_cast<const std::uint8_t*>(codes + place_of(code_layout(metric), 0, slot));
    for (int i = 0; i < 8; ++i) sum.raw += std::abs(own[i] - other[i]);
    return sum;
  }
  static HWY_INLINE Ints total(const Ints* sums) { return sums[0]; }
};

HWY_INLINE Ints add_products(Ints sum, Ints samples, Ints pixel) {
  for (int shift = 0; shift < 32; shift += 8)
    sum.raw += static_cast<std::uint8_t>(samples.raw >> shift) * static_cast<std::int8_t>(pixel.raw >> shift);
  return sum;
}

#else

constexpr hn::Repartition<std::uint8_t, decltype(ints)> bytes;
using Bytes = hn::Vec<decltype(bytes)>;

HWY_INLINE hn::Vec<decltype(longs)> differences_of_8(Bytes a, Bytes b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return {_mm512_sad_epu8(a.raw, b.raw)};
#elif HWY_TARGET == HWY_AVX2
  return {_mm256_sad_epu8(a.raw, b.raw)};
#elif HWY_TARGET == HWY_SSE4
  return {_mm_sad_epu8(a.raw, b.raw)};
#else
  return hn::SumsOf8(hn::Or(hn::SaturatedSub(a, b), hn::SaturatedSub(b, a)));
#endif
}

/// One part is for the even slots and one for the odd, whose sums then fill each other's upper halves.
struct Differences {
  static constexpr Metric metric = Metric::manhattan;
  static constexpr int words = 2;
  static constexpr int parts = 2;

  static HWY_INLINE Ints add(Ints sum, const std::uint32_t* pixel, const std::uint32_t* codes, int slot, int part) {
    std::uint64_t own = 0;
    std::memcpy(&own, pixel, sizeof own);
    const Bytes samples = hn::BitCast(bytes, load(codes + part * block_size + slot));
    return sum + hn::BitCast(ints, differences_of_8(hn::BitCast(bytes, hn::Set(longs, own)), samples));
  }
  static HWY_INLINE Ints total(const Ints* sums) {
    return sums[0] + hn::BitCast(ints, hn::ShiftLeft<32>(hn::BitCast(longs, sums[1])));
  }
};

/// In each lane, four unsigned bytes of `samples` times four signed ones of `pixel`.
HWY_INLINE Ints add_products(Ints sum, Ints samples, Ints pixel) {
  const auto a = hn::BitCast(shorts, samples);
  const auto b = hn::BitCast(shorts, pixel);
  const auto low_byte = hn::Set(shorts, 0xff);
  const auto high_a = hn::BitCast(shorts, hn::ShiftRight<8>(hn::BitCast(hn::RebindToUnsigned<decltype(shorts)>(), a)));
  return sum + pair_products(a & low_byte, hn::ShiftRight<8>(hn::ShiftLeft<8>(b))) +
         pair_products(high_a, hn::ShiftRight<8>(b));
}

#endif

struct Products {
  static constexpr Metric metric = Metric::euclidean;
  static constexpr int words = 1;
  static constexpr int parts = 1;

  static HWY_INLINE Ints add(Ints sum, const std::uint32_t* pixel, const std::uint32_t* codes, int slot, int /*part*/) {
    return add_products(sum, load(codes + slot), hn::Set(ints, static_cast<std::int32_t>(*pixel)));
  }
  static HWY_INLINE Ints total(const Ints* sums) { return sums[0]; }
};

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
struct VnniProducts : Products {
  static HWY_INLINE Ints add(Ints sum, const std::uint32_t* pixel, const std::uint32_t* codes, int slot, int /*part*/) {
    // Highway 1.0 has no target that allows this instruction's intrinsic.
    auto raw = sum.raw;
    asm("vpdpbusd %2, %1, %0"
        : "+v"(raw)
        : "v"(load(codes + slot).raw), "v"(hn::Set(ints, static_cast<std::int32_t>(*pixel)).raw));
    return Ints{raw};
  }
};
#endif

/// A bit for each lane whose sum is within `reach`.
template <Metric M>
HWY_INLINE std::uint32_t within(Ints sums, Floats reach) {
  return lanes_where(hn::ConvertTo(floats, sums) <= (M == Metric::manhattan ? reach : reach * reach));
}

template <class Sum, bool Balls>
HWY_INLINE PixelSet compare_block(CodePacket& packet, PixelSet wanting, const math::CodeBlocks& blocks, int block,
                                  const float* radii) {
  constexpr int per_pixel = vectors_at_once * Sum::parts;
  const int words = blocks.words;
  const std::int32_t* terms = blocks.terms + block * block_size;
  const std::uint32_t used = blocks.slots_of(block);
  PixelSet found = 0;
  while (wanting != 0) {
    int pixels[pixels_at_once];  // spare places repeat the last
    const std::uint32_t* own[pixels_at_once];
    std::uint32_t near[pixels_at_once] = {};
    const PixelSet last = std::bit_floor(wanting);
    unrolled<pixels_at_once>([&](int p) HWY_ATTR {
      pixels[p] = std::countr_zero(wanting | last);
      own[p] = packet.codes.data() + pixels[p] * words;
      wanting &= wanting - 1;
    });
    for (int first = 0; first < block_size; first += vectors_at_once * lanes) {
      Ints sums[pixels_at_once * per_pixel];
      unrolled<pixels_at_once * per_pixel>([&](int i) HWY_ATTR { sums[i] = hn::Zero(ints); });
      const std::uint32_t* codes = blocks.codes_of(block);
      std::ptrdiff_t word = 0;
      do {
        unrolled<pixels_at_once * per_pixel>([&](int i) HWY_ATTR {
          const int slot = first + i % per_pixel / Sum::parts * lanes;
          sums[i] = Sum::add(sums[i], own[i / per_pixel] + word, codes, slot, i % Sum::parts);
        });
        codes += Sum::words * block_size;
      } while ((word += Sum::words) < words);
      unrolled<pixels_at_once * vectors_at_once>([&](int i) HWY_ATTR {
        const int pixel = pixels[i / vectors_at_once];
        const int slot = first + i % vectors_at_once * lanes;
        Ints total = Sum::total(sums + i * Sum::parts);
        if (Sum::metric == Metric::euclidean)
          total = hn::Load(ints, terms + slot) + hn::Set(ints, packet.terms[pixel]) - total - total;
        hn::Store(total, ints, packet.sums[pixel] + slot);
        const auto reach = hn::Set(floats, packet.reaches[pixel]);
        near[i / vectors_at_once] |= within<Sum::metric>(total, Balls ? reach + hn::LoadU(floats, radii + slot) : reach)
                                     << slot;
      });
    }
    unrolled<pixels_at_once>([&](int p) HWY_ATTR {
      packet.near[pixels[p]] = near[p] & used;
      found |= PixelSet{near[p] != 0} << pixels[p];
    });
  }
  return found;
}

template <class Sum>
PixelSet compare(CodePacket& packet, PixelSet wanting, const math::CodeBlocks& blocks, int block, const float* radii) {
  return radii ? compare_block<Sum, true>(packet, wanting, blocks, block, radii)
               : compare_block<Sum, false>(packet, wanting, blocks, block, radii);
}

/// Outlines are short, so what `compare_block` does with each sum would take as long as adding it up.
PixelSet any_within(const CodePacket& packet, PixelSet wanting, const math::CodeBlocks& blocks, int block) {
  constexpr int vectors = block_size / lanes;
  const int words = blocks.words;
  PixelSet found = 0;
  for (; wanting != 0; wanting &= wanting - 1) {
    const int pixel = std::countr_zero(wanting);
    const std::uint32_t* codes = blocks.codes_of(block);
    Ints sums[vectors * Differences::parts];
    unrolled<vectors * Differences::parts>([&](int i) HWY_ATTR { sums[i] = hn::Zero(ints); });
    for (int word = 0; word < words; word += Differences::words, codes += Differences::words * block_size) {
      unrolled<vectors * Differences::parts>([&](int i) HWY_ATTR {
        sums[i] = Differences::add(sums[i], &packet.codes[pixel * words + word], codes, i / Differences::parts * lanes,
                                   i % Differences::parts);
      });
    }
    Ints least = Differences::total(sums);
    unrolled<vectors>([&](int i)
                          HWY_ATTR { least = hn::Min(least, Differences::total(sums + i * Differences::parts)); });
    found |= PixelSet{within<Metric::manhattan>(least, hn::Set(floats, packet.reaches[pixel])) != 0} << pixel;
  }
  return found;
}

void pixels_by_slot(const CodePacket& packet, PixelSet pixels, PixelSet* by_slot) {
  std::fill_n(by_slot, block_size, 0);
  for (int first = 0; first < CodePacket::size; first += lanes) {
    Ints near = load(packet.near + first);
    for (int slot = block_size - 1; slot >= 0; --slot, near += near)
      by_slot[slot] |= (PixelSet{lanes_where(hn::RebindMask(floats, near < hn::Zero(ints)))} << first) & pixels;
  }
}

CompareBlock block_comparison(Metric metric) {
  if (metric == Metric::manhattan) return compare<Differences>;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  if (__builtin_cpu_supports("avx512vnni")) return compare<VnniProducts>;
#endif
  return compare<Products>;
}

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {

HWY_EXPORT(block_comparison);
HWY_EXPORT(any_within);
HWY_EXPORT(pixels_by_slot);

PixelSet any_within(const CodePacket& packet, PixelSet wanting, const math::CodeBlocks& blocks, int block) {
  return HWY_DYNAMIC_DISPATCH(any_within)(packet, wanting, blocks, block);
}

void pixels_by_slot(const CodePacket& packet, PixelSet pixels, PixelSet* by_slot) {
  HWY_DYNAMIC_DISPATCH(pixels_by_slot)(packet, pixels, by_slot);
}

/// Each sum must add its terms in order. So the terms of four samples are turned round, and each lane adds up one's.
template <math::Metric M>
void CpuScorer::sum(const float* pixel, const float* const* samples, int features, float* sums) {
  using Four = float __attribute__((vector_size(16)));
  const auto load = [](const float* values) {
    Four four;
    std::memcpy(&four, values, sizeof four);
    return four;
  };
  for (int sample = 0; sample < at_once; ++sample) fetch_ahead(samples[sample], features * sizeof(float));
  Four totals[at_once / 4] = {};
  int feature = 0;
  for (; feature + 4 <= features; feature += 4) {
    for (int first = 0; first < at_once; first += 4) {
      Four terms[4];
      for (int i = 0; i < 4; ++i) {
        const Four difference = load(pixel + feature) - load(samples[first + i] + feature);
        terms[i] = M == math::Metric::manhattan ? math::magnitude(difference) : difference * difference;
      }
      const Four low_ab = __builtin_shufflevector(terms[0], terms[1], 0, 4, 1, 5);
      const Four low_cd = __builtin_shufflevector(terms[2], terms[3], 0, 4, 1, 5);
      const Four high_ab = __builtin_shufflevector(terms[0], terms[1], 2, 6, 3, 7);
      const Four high_cd = __builtin_shufflevector(terms[2], terms[3], 2, 6, 3, 7);
      Four& total = totals[first / 4];
      total += __builtin_shufflevector(low_ab, low_cd, 0, 1, 4, 5);
      total += __builtin_shufflevector(low_ab, low_cd, 2, 3, 6, 7);
      total += __builtin_shufflevector(high_ab, high_cd, 0, 1, 4, 5);
      total += __builtin_shufflevector(high_ab, high_cd, 2, 3, 6, 7);
    }
  }
  std::memcpy(sums, totals, sizeof totals);
  for (; feature < features; ++feature) {
    for (int i = 0; i < at_once; ++i) sums[i] = math::add_term<M>(sums[i], pixel[feature] - samples[i][feature]);
  }
}

template void CpuScorer::sum<math::Metric::manhattan>(const float*, const float* const*, int, float*);
template void CpuScorer::sum<math::Metric::euclidean>(const float*, const float* const*, int, float*);

CompareBlock block_comparison(math::Metric metric) { return HWY_DYNAMIC_DISPATCH(block_comparison)(metric); }

}  // namespace geo::cpu
#endif
