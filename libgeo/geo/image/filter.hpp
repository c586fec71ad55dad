#pragma once

#include <optional>
#include <vector>

#include "geo/core/raster.hpp"
#include "geo/image/plane_view.hpp"
#include "geo/math/gradient.hpp"

namespace geo {

/// `context` keeps the bands, and adds their means and standard deviations over several windows.
/// `majority` filters band 0 and keeps the others.
enum class FilterKind : std::uint8_t { median, mean, stddev, gradient, log, majority, context };

struct Filter {
  FilterKind kind = FilterKind::median;
  int size = 3;  ///< odd
  math::Gradient gradient = math::Gradient::sobel;
  double sigma = 1;
  bool disc = false;
  std::optional<float> threshold;  ///< turns an edge filter's response into 0 or 1
  std::vector<int> windows;        ///< of `context`
};

/// The side of the window of a Laplacian of Gaussian, which ends at four sigmas.
inline int log_size(double sigma) { return 2 * std::max(1, static_cast<int>(std::lround(4 * sigma))) + 1; }

/// How one band of the input becomes one or two of the output.
struct FilterStep {
  enum class Work : std::uint8_t { copy, median, moments, gradient, log, majority };
  Work work = Work::copy;
  int size = 1;
  int input = 0;
  int output = -1;     ///< for `moments`, the mean; -1 if it is not wanted
  int deviation = -1;  ///< the other output of `moments`
};

/// A step and its planes, in the memory of the device that does it.
struct PlaneJob {
  int size = 1;
  PlaneView input;
  Window window;  ///< of the outputs
  void* output = nullptr;
  float* deviation = nullptr;
  math::Gradient gradient = math::Gradient::sobel;
  bool disc = false;
  bool as_mask = false;
  float threshold = 0;
  const double* taps = nullptr;  ///< `Filtering::log_taps()`

  GEO_HOST_DEVICE void store_response(std::size_t pixel, float response) const {
    if (as_mask) {
      static_cast<std::uint8_t*>(output)[pixel] = fabsf(response) >= threshold ? 1 : 0;
    } else {
      static_cast<float*>(output)[pixel] = response;
    }
  }
  /// How far the window reaches to either side, `step` rows or columns from its centre.
  GEO_HOST_DEVICE int reach(int step) const {
    int cells = size / 2;
    while (disc && 4 * (cells * cells + step * step) > size * size) --cells;
    return cells;
  }
};

/// A filter applied to some bands, as plain data from which each device makes its kernel.
struct Filtering {
  Filter filter;

  std::vector<Band> bands;

  int halo() const;

  std::vector<FilterStep> steps() const;
  std::vector<Band> output_bands() const;
  /// For `log`, a Gaussian and its second derivative, tap by tap.
  std::vector<double> log_taps() const;

  /// `planes` are those of all the output bands.
  PlaneJob job(const FilterStep& step, const PlaneView& input, const Window& window, const std::vector<void*>& planes,
               const double* taps) const {
    return {step.size,
            input,
            window,
            step.output < 0 ? nullptr : planes[step.output],
            step.deviation < 0 ? nullptr : static_cast<float*>(planes[step.deviation]),
            filter.gradient,
            filter.disc,
            filter.threshold.has_value(),
            filter.threshold.value_or(0),
            taps};
  }
};

}  // namespace geo
