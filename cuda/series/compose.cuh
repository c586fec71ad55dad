#pragma once

// The kernel that turns a group's stored values into a composite's. A thread takes one pixel at a time through all of
// its features and periods.

#include "cuda/launch.cuh"
#include "cuda/series/piece_views.cuh"
#include "geo/features/composite/compositor.hpp"
#include "geo/features/index/index.hpp"

namespace geo::gpu {

inline constexpr int most_index_steps = 32;

/// A `CompositeShape` on the device.
struct ShapeView {
  int periods;
  std::span<const math::Reduction> statistics;
  int features;
  math::GapRule gaps;
  int plain_features;                     ///< the indices come after these
  const Index::Instruction* index_steps;  ///< of all indices; a variable's `left` is its band
  const int* index_starts;                ///< among those, and where the last ends
};

struct ComposeTarget {
  Window window;
  const std::uint8_t* wanted;
  math::Runs planes;
  std::uint8_t* valid;
  unsigned* counts;  ///< of the pixels that were clear in any period, and then of their gaps in each
};

class PixelCompositor {
 public:
  __device__ PixelCompositor(const ShapeView& shape, const GroupView& group, int col, int row, math::Runs results,
                             math::Runs scratch)
      : shape_(shape), group_(group), col_(col), row_(row), results_(results), scratch_(scratch) {}

  __device__ void reduce(PeriodGroup periods, int feature) const {
    const int statistics = static_cast<int>(shape_.statistics.size());
    const PieceView* piece = group_.pieces;
    const PieceView* const end = piece + group_.piece_count;
    for (int period = periods.first; period < periods.end; ++period) {
      int dates = 0;
      int latest_acquisition = -1;
      for (; piece != end && piece->period == period; ++piece) {
        if (dates > 0 && piece->acquisition == latest_acquisition) continue;
        if (!contains(piece->window, col_, row_) || !piece->valid[piece->window.offset(col_, row_)]) continue;
        const float value = feature_of(*piece, feature);
        if (isnan(value)) continue;
        *scratch_[dates++] = value;
        latest_acquisition = piece->acquisition;
      }
      math::Dates<1>(scratch_, dates, 1)
          .reduce(shape_.statistics, results_.slice(period * statistics * shape_.features + feature, shape_.features));
    }
  }

  /// Returns whether the pixel was clear in any period.
  __device__ bool count_gaps(unsigned* counts) const {
    const math::Runs first = course(0, 0);
    bool was_clear = false;
    for (int period = 0; period < shape_.periods; ++period) was_clear |= !isnan(*first[period]);
    if (!was_clear) return false;
    atomicAdd(counts, 1U);
    for (int period = 0; period < shape_.periods; ++period) {
      if (isnan(*first[period])) atomicAdd(&counts[1 + period], 1U);
    }
    return true;
  }

  __device__ void complete(int feature, std::uint8_t was_clear, std::uint8_t& valid) const {
    for (int statistic = 0; statistic < static_cast<int>(shape_.statistics.size()); ++statistic) {
      math::complete_course<1>(course(statistic, feature), shape_.periods, 1, shape_.statistics[statistic].kind,
                               shape_.gaps, scratch_, &was_clear, &valid);
    }
  }

 private:
  __device__ math::Runs course(int statistic, int feature) const {
    return results_.slice(statistic * shape_.features + feature,
                          static_cast<int>(shape_.statistics.size()) * shape_.features);
  }

  __device__ float band_of(const PieceView& piece, int band) const {
    const SampleView& sample = group_.samples[piece.first_band + band];
    const double stored = group_.with_value(sample, col_, row_, [](auto value) { return static_cast<double>(value); });
    return math::physical_value(stored, sample.scale, sample.offset, true);
  }

  __device__ __noinline__ float index_of(const PieceView& piece, int index) const {
    double values[most_index_steps];
    const Index::Instruction* steps = shape_.index_steps + shape_.index_starts[index];
    const int count = shape_.index_starts[index + 1] - shape_.index_starts[index];
    for (int i = 0; i < count; ++i) {
      const Index::Instruction& step = steps[i];
      values[i] = step.operation == Index::Instruction::variable
                      ? band_of(piece, static_cast<int>(step.left))
                      : with_operation(step, [&](auto operation) -> double {
                          return operation(values[step.left], values[step.right]);
                        });
    }
    return math::physical_value(values[count - 1], 1, 0, true);
  }

  __device__ float feature_of(const PieceView& piece, int feature) const {
    if (piece.has_indices || feature < shape_.plain_features) return band_of(piece, feature);
    return index_of(piece, feature - shape_.plain_features);
  }

  const ShapeView& shape_;
  const GroupView& group_;
  int col_;
  int row_;
  math::Runs results_;
  math::Runs scratch_;
};

/// `scratch` has a float for each thread in each run: two runs for each period, or one for each date of a period.
__global__ void compose_pixels(const __grid_constant__ ShapeView shape, const __grid_constant__ GroupView group,
                               PeriodGroup periods, ComposeTarget target, math::Runs scratch) {
  const bool is_last = periods.end == shape.periods;
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t pixel = thread_index(); pixel < target.window.pixels(); pixel += threads) {
    std::uint8_t valid = 0;
    if (target.wanted[pixel]) {
      const PixelCompositor compositor(shape, group, target.window.col + static_cast<int>(pixel) % target.window.width,
                                       target.window.row + static_cast<int>(pixel) / target.window.width,
                                       {target.planes.first + pixel, target.planes.stride},
                                       {scratch.first + thread_index(), scratch.stride});
      bool was_clear = false;
      for (int feature = 0; feature < shape.features; ++feature) {
        compositor.reduce(periods, feature);
        if (!is_last) continue;
        if (feature == 0) valid = was_clear = compositor.count_gaps(target.counts);
        compositor.complete(feature, was_clear, valid);
      }
    }
    target.valid[pixel] = valid;
  }
}

}  // namespace geo::gpu
