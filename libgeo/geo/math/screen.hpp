#pragma once

#include <cstddef>

#include "geo/math/neighbour.hpp"

// The screened search compares codes: features rounded to bytes, with one step for all features. Their distance sums
// are whole numbers, exact in any order and on any hardware. Lengths here are in steps.
namespace geo::math {

inline constexpr int block_size = 32;
inline constexpr int largest_code = 255;

template <Metric M>
GEO_HOST_DEVICE inline float sum_of_length(float length) {
  return M == Metric::manhattan ? length : length * length;
}

/// How far coding moved a point.
struct CodingError {
  float clamping = 0;  ///< into the range of the codes
  float rounding = 0;  ///< from there to its code; never too small
};

/// Turns features into codes.
struct Coding {
  int features = 0;
  float scale = 0;                 ///< steps in a unit of the features
  const float* origins = nullptr;  ///< the value of code 0 in each feature

  /// Tells `store(feature, code)` each code of `point`.
  template <Metric M, class Store>
  GEO_HOST_DEVICE CodingError encode(const float* point, Store store) const {
    constexpr float position_error = 0x1p-13F;  // two roundings of a value up to 255
    float clamping = 0;
    float rounding = 0;
    for (int i = 0; i < features; ++i) {
      const float position = (point[i] - origins[i]) * scale;
      const float inside = clamped<float>(position, 0, largest_code);
      const int code = static_cast<int>(inside + 0.5F);  // NOLINT(bugprone-incorrect-roundings): not negative
      clamping = add_term<M>(clamping, position - inside);
      rounding = add_term<M>(rounding, fabsf(inside - static_cast<float>(code)) + position_error);
      store(i, code);
    }
    return {distance_of_sum(clamping, M), distance_of_sum(rounding, M)};
  }
};

/// Processors multiply unsigned bytes by signed ones. So a pixel's Euclidean code p is kept as q = p − 128, and for a
/// sample's code s, Σ(p − s)² = Σ pixel_term(p) + Σ sample_term(s) − 2 Σ q s.
GEO_HOST_DEVICE inline int pixel_term(int code) { return code * code - 128 * 128; }
GEO_HOST_DEVICE inline int sample_term(int code) { return (code - 128) * (code - 128); }
template <Metric M>
GEO_HOST_DEVICE inline std::uint8_t pixel_byte(int code) {
  return static_cast<std::uint8_t>(M == Metric::manhattan ? code : code - 128);
}

/// The order of the words in a block, which suits the instructions that compare them. Its value is how many words of
/// a point those take at a time.
enum class CodeLayout : std::uint8_t {
  single = 1,  ///< [word][slot]
  pairs = 2,   ///< [pair of words][even slots, then odd][word], for sums of 8 bytes
  fours = 4,   ///< [four words][four slots][word][slot], for tensor cores
};

GEO_HOST_DEVICE inline int place_of(CodeLayout layout, int word, int slot) {
  if (layout == CodeLayout::pairs) return word / 2 * 2 * block_size + slot % 2 * block_size + slot / 2 * 2 + word % 2;
  if (layout == CodeLayout::fours) return word / 4 * 4 * block_size + slot / 4 * 16 + word % 4 * 4 + slot % 4;
  return word * block_size + slot;
}

/// The codes of points, 32 to a block, in a `CodeLayout`. Spare slots repeat the last point.
struct CodeBlocks {
  int points = 0;
  int words = 0;  ///< of 4 codes, for each point; those after the features are 0
  const std::uint32_t* codes = nullptr;
  const std::int32_t* terms = nullptr;  ///< each point's Σ sample_term

  GEO_HOST_DEVICE int blocks() const { return (points + block_size - 1) / block_size; }
  GEO_HOST_DEVICE const std::uint32_t* codes_of(int block) const {
    return codes + static_cast<std::size_t>(block) * words * block_size;
  }

  /// A bit for each slot of `block` that has a point of its own.
  GEO_HOST_DEVICE std::uint32_t slots_of(int block) const {
    return ~0U >> greater((block + 1) * block_size - points, 0);
  }
};

/// Up to four features that rise and fall together. A point's **outline** has a code for each group: half the sum of
/// their codes. The sums of two points differ by no more than their codes do, so outlines bound the Manhattan distance
/// from below, at a quarter of its cost.
struct FeatureGroup {
  struct Member {
    std::int16_t feature = 0;
    std::int16_t sign = 0;  ///< 0 in a spare place
  };

  Member members[4];
  int origin = 0;  ///< the sum that has code 0

  template <class CodeOf>
  GEO_HOST_DEVICE int sum(CodeOf code_of) const {
    int total = 0;
    for (const Member& member : members) total += member.sign * code_of(member.feature);
    return total;
  }
  template <class CodeOf>
  GEO_HOST_DEVICE int code(CodeOf code_of) const {
    return clamped(sum(code_of) - origin, 0, 2 * largest_code + 1) / 2;
  }
};

/// Samples in clusters of one block each, in host or device memory. Clusters with near numbers are alike.
struct ScreenView {
  Coding coding;
  float rounding = 0;  ///< the largest of any sample
  CodeBlocks samples;
  CodeBlocks centres;                   ///< of the clusters
  const float* radii = nullptr;         ///< from each centre to the farthest code of its cluster; never too small
  const std::uint32_t* rows = nullptr;  ///< which sample each slot holds
  const float* values = nullptr;        ///< [sample][width]
  int width = 0;                        ///< features, and zeros after them

  const FeatureGroup* groups = nullptr;  ///< four for each word of the outlines; null unless those pay
  CodeBlocks outlines;                   ///< of the samples

  /// The largest sum between outlines whose codes may be within `limit`. Halving a sum drops up to 1.
  GEO_HOST_DEVICE int outline_limit(int limit) const { return limit < 0 ? limit : (limit + 4 * outlines.words) / 2; }

  /// Pixels with near keys want the same clusters: the key is the nearest centre, then the sum to it on a log scale.
  static constexpr int sum_bits = 8;
  GEO_HOST_DEVICE static std::uint32_t packet_key(int cluster, int sum) {
    return static_cast<std::uint32_t>(cluster) << sum_bits | (bits_of(static_cast<float>(sum + 1)) - bits_of(1)) >> 20;
  }
};

/// Calls `visit(index)` for 0 to `count` − 1, outwards from `first`, until it returns false.
template <class Visit>
GEO_HOST_DEVICE inline void visit_outwards(int first, int count, Visit visit) {
  for (int below = first, above = first; above - below < count;) {
    const bool up = below == 0 || (above < count && above - first <= first - below);
    if (!visit(up ? above++ : --below)) return;
  }
}

}  // namespace geo::math
