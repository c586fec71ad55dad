#pragma once

#include <cstddef>

#include "geo/math/portable.hpp"

namespace geo::math {

enum class MatchMeasure : std::uint8_t { sad, zncc };

/// Rotations of one shape are compared with the image this many at a time, so that each pixel is loaded once for all.
inline constexpr int rotations_per_group = 12;

/// Cells of a rotation that follow each other in a row.
struct CellRun {
  int row;
  int col;
  int length;
};

/// Turns of the template that cover the same cells. The last is repeated to fill the group.
struct RotationGroup {
  int first_angle;
  int first_run;
  int end_run;
  int cells;
  std::size_t first_value;
};

/// The best turn so far at one position.
struct BestRotation {
  float score = -HUGE_VALF;
  int angle = 0;

  GEO_INLINE void offer(float new_score, int new_angle) {
    if (new_score > score) *this = {new_score, new_angle};
  }
};

/// The turns of a template, in host or device memory.
struct RotationsView {
  MatchMeasure measure = MatchMeasure::sad;
  int size = 0;
  int bands = 0;
  double range = 255;
  int group_count = 0;
  const RotationGroup* groups = nullptr;
  const CellRun* runs = nullptr;
  /// [group][band][cell][rotation]. For `zncc` they are centred, of unit length and negated: the lowest sum wins either
  /// way.
  const float* values = nullptr;

  GEO_INLINE float sad_score(const RotationGroup& group, double sum) const {
    return static_cast<float>(1 - sum / (range * group.cells * bands));
  }
  GEO_INLINE float score(const RotationGroup& group, float sum, float spread) const {
    if (measure == MatchMeasure::sad) return sad_score(group, sum);
    return spread > 0 ? clamped(-sum / sqrtf(spread), -1.0F, 1.0F) : 0;
  }
};

/// What a group gives at one position, or at a vector of them.
template <class F>
struct GroupSum {
  F least;
  F rotation;  ///< the first that has it
  F spread;    ///< for `zncc`, the image's squared deviations
};

/// `image.line(band, row)[col]` is the pixel under a cell. The sums are float32, in one fixed order.
template <MatchMeasure L, int Rotations, class F, class Image>
GEO_INLINE GroupSum<F> sum_group(const RotationsView& view, const RotationGroup& group, const Image& image) {
  F sums[Rotations] = {};
  GroupSum<F> result{};
  const auto* values =
      static_cast<const float*>(__builtin_assume_aligned(view.values + group.first_value, Rotations > 1 ? 16 : 4));
  for (int band = 0; band < view.bands; ++band) {
    // Differences from the middle pixel keep their digits in a bright scene.
    const F middle = image.line(band, view.size / 2)[view.size / 2];
    F total{};
    F squares{};
    for (int index = group.first_run; index < group.end_run; ++index) {
      const CellRun run = view.runs[index];
      const auto line = image.line(band, run.row);
      for (int col = run.col; col < run.col + run.length; ++col, values += Rotations) {
        const F pixel = L == MatchMeasure::sad ? line[col] : line[col] - middle;
        total += pixel;
        squares += pixel * pixel;
        GEO_UNROLL
        for (int i = 0; i < Rotations; ++i)
          sums[i] += L == MatchMeasure::sad ? magnitude(pixel - values[i]) : pixel * values[i];
      }
    }
    if constexpr (L == MatchMeasure::zncc) result.spread += squares - total * total / static_cast<float>(group.cells);
  }
  result.least = sums[0];
  GEO_UNROLL
  for (int i = 1; i < Rotations; ++i) {
    result.rotation = sums[i] < result.least ? F{} + static_cast<float>(i) : result.rotation;
    result.least = lesser(sums[i], result.least);
  }
  return result;
}

/// Neighbouring cells of a group's 8-bit rotations, a byte each, for the instructions that sum differences of bytes.
template <class Word, int Rotations>
struct alignas(16) RotationWord {
  Word values[Rotations];
  Word mask;
  std::int32_t line;  ///< row × bands + band
  std::int32_t word;  ///< along that row
};

}  // namespace geo::math
