#pragma once

// The arithmetic of composites, on a run of up to `Run` pixels at a time. The CPU's runs are long, and their loops have
// no branches, so that the compiler turns them into vector instructions. On the GPU a thread's run is one pixel.
// NaN marks a value that is missing. It is always chosen and never computed, since devices differ in its bits.

#include <cmath>
#include <span>

#include "geo/math/portable.hpp"

namespace geo::math {

/// What a composite makes of a pixel's clear values in a period.
struct Reduction {
  enum class Kind { percentile, mean, stddev, first, last, count };

  Kind kind = Kind::percentile;
  float percent = 0;  ///< the minimum, the median and the maximum are percentiles too
};

/// Missing unless it is finite. A zero has no sign, so the order in which equal values are sorted does not show.
GEO_INLINE float physical_value(double stored, double scale, double offset, bool is_valid) {
  const float value = static_cast<float>(stored * scale + offset) + 0.0F;
  return (static_cast<int>(is_valid) & static_cast<int>(fabsf(value) < HUGE_VALF)) != 0 ? value : NAN;
}

/// Runs that lie `stride` floats apart.
struct Runs {
  float* first;
  std::size_t stride;

  GEO_INLINE float* operator[](int index) const { return first + index * stride; }
  /// Every `step`-th of them, from `start` on.
  GEO_INLINE Runs slice(int start, int step = 1) const { return {(*this)[start], stride * step}; }
};

/// The point between two values that NumPy's linear rule takes for a percentile.
GEO_INLINE float between_ranks(float low, float high, float share) {
  const float between = low * (1 - share) + high * share;
  return high == low ? low : between;
}

/// A run of pixels on each date of a period, in order of time.
template <int Run>
class Dates {
 public:
  GEO_INLINE Dates(Runs values, int dates, int count) : values_(values), dates_(dates), count_(count) {}

  /// Each statistic goes to its own run of `results`, which is missing where all the dates are. The values are spoilt.
  GEO_INLINE void reduce(std::span<const Reduction> statistics, Runs results) {
    using Kind = Reduction::Kind;
    const bool is_pair = dates_ == 1 || dates_ == 2;
    bool needs_order = false;
    for (int i = 0; i < static_cast<int>(statistics.size()); ++i) {
      const Kind kind = statistics[i].kind;
      if (kind == Kind::count) known_count(results[i]);
      if (kind == Kind::first) first(results[i]);
      if (kind == Kind::last) last(results[i]);
      if (kind == Kind::mean || kind == Kind::stddev) moment(kind == Kind::stddev, results[i]);
      if (kind == Kind::percentile && is_pair) percentile_of_pair(statistics[i].percent, results[i]);
      if (kind == Kind::percentile && !is_pair) needs_order = true;
    }
    if (!needs_order) return;
    count_known();
    sort();
    for (int i = 0; i < static_cast<int>(statistics.size()); ++i) {
      if (statistics[i].kind == Kind::percentile) percentile(statistics[i].percent, results[i]);
    }
  }

 private:
  template <class Visit>
  GEO_INLINE void each_value(Visit visit) const {
    for (int date = 0, count = count_; date < dates_; ++date) {
      float* __restrict values = values_[date];
      for (int i = 0; i < count; ++i) visit(i, values[i]);
    }
  }

  GEO_INLINE void count_known() {
    if (has_counted_) return;
    has_counted_ = true;
    for (int i = 0; i < count_; ++i) known_[i] = 0;
    each_value([&](int i, float value) { known_[i] += std::isnan(value) ? 0.0F : 1.0F; });
  }

  GEO_INLINE void known_count(float* __restrict to) {
    count_known();
    for (int i = 0; i < count_; ++i) to[i] = known_[i] > 0 ? known_[i] : NAN;
  }

  GEO_INLINE void first(float* __restrict to) const {
    for (int i = 0; i < count_; ++i) to[i] = NAN;
    each_value([=](int i, float value) { to[i] = std::isnan(to[i]) ? value : to[i]; });
  }

  GEO_INLINE void last(float* __restrict to) const {
    for (int i = 0; i < count_; ++i) to[i] = NAN;
    each_value([=](int i, float value) { to[i] = std::isnan(value) ? to[i] : value; });
  }

  GEO_INLINE void moment(bool is_deviation, float* __restrict to) {
    count_known();
    double mean[Run] = {};
    double squares[Run] = {};
    each_value([&](int i, double value) { mean[i] += std::isnan(value) ? 0 : value; });
    for (int i = 0; i < count_; ++i) mean[i] /= known_[i];
    for (int i = 0; i < count_; ++i) to[i] = known_[i] > 0 ? static_cast<float>(mean[i]) : NAN;
    if (!is_deviation) return;
    each_value(
        [&](int i, double value) { squares[i] += std::isnan(value) ? 0 : (value - mean[i]) * (value - mean[i]); });
    for (int i = 0; i < count_; ++i) to[i] = known_[i] > 0 ? static_cast<float>(sqrt(squares[i] / known_[i])) : NAN;
  }

  /// Each pixel's values, with the missing ones last, by Batcher's merge exchange (Knuth, Algorithm 5.2.2M).
  GEO_INLINE void sort() {
    each_value([](int, float& value) { value = std::isnan(value) ? HUGE_VALF : value; });
    int top = 1;
    while (2 * top < dates_) top *= 2;
    for (int p = top; p > 0; p /= 2) {
      for (int q = top, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p) {
        for (int date = 0; date + d < dates_; ++date) {
          if ((date & p) == r) order(values_[date], values_[date + d]);
        }
      }
    }
  }

  GEO_INLINE void order(float* __restrict low, float* __restrict high) const {
    for (int i = 0; i < count_; ++i) {
      const float a = low[i];
      const float b = high[i];
      low[i] = b < a ? b : a;
      high[i] = a < b ? b : a;
    }
  }

  /// Of sorted values.
  GEO_INLINE void percentile(float percent, float* __restrict to) const {
    float place[Run];
    float above[Run];
    for (int i = 0; i < count_; ++i) {
      place[i] = (known_[i] - 1) * percent / 100;
      to[i] = NAN;
      above[i] = NAN;
    }
    for (int date = 0; date < dates_; ++date) {
      const float* __restrict values = values_[date];
      const auto rank = static_cast<float>(date);
      for (int i = 0; i < count_; ++i) {
        const float value = values[i];
        const float below_so_far = to[i];
        const float above_so_far = above[i];
        to[i] = rank <= place[i] ? value : below_so_far;
        above[i] = rank - 1 < place[i] ? value : above_so_far;
      }
    }
    for (int i = 0; i < count_; ++i) {
      const float value = between_ranks(to[i], above[i], place[i] - floorf(place[i]));
      to[i] = known_[i] > 0 ? value : NAN;
    }
  }

  /// The same in one pass, for the one or two dates that most months have.
  GEO_INLINE void percentile_of_pair(float percent, float* __restrict to) const {
    const float* __restrict earlier = values_[0];
    const float* __restrict later = values_[dates_ - 1];
    const float place = percent / 100;
    const float share = place - floorf(place);
    for (int i = 0; i < count_; ++i) {
      const float one = or_else(earlier[i], later[i]);
      const float other = or_else(later[i], earlier[i]);
      const float low = place < 1 ? lesser(one, other) : greater(one, other);
      const float high = place > 0 ? greater(one, other) : lesser(one, other);
      const float value = between_ranks(low, high, share);
      to[i] = std::isnan(one) ? NAN : value;
    }
  }

  Runs values_;
  int dates_;
  int count_;
  bool has_counted_ = false;
  float known_[Run];
};

GEO_INLINE int count_missing(const float* run, int count) {
  int missing = 0;
  for (int i = 0; i < count; ++i) missing += std::isnan(run[i]) ? 1 : 0;
  return missing;
}

/// `course` has a run for each period. A missing value is interpolated between the nearest that are not, or takes the
/// nearest at either end. `scratch` has two runs for each period.
template <int Run>
GEO_INLINE void interpolate(Runs course, int periods, int count, Runs scratch) {
  // For each period, the nearest value that is known from then on, and its period.
  const Runs later_values = scratch.slice(0, 2);
  const Runs later_periods = scratch.slice(1, 2);
  float earlier_value[Run];
  float earlier_period[Run];
  for (int i = 0; i < count; ++i) {
    earlier_value[i] = NAN;
    earlier_period[i] = NAN;
    later_values[periods - 1][i] = course[periods - 1][i];
    later_periods[periods - 1][i] = static_cast<float>(periods - 1);
  }
  for (int period = periods - 2; period >= 0; --period) {
    const float* __restrict values = course[period];
    const float* __restrict next_values = later_values[period + 1];
    const float* __restrict next_periods = later_periods[period + 1];
    float* __restrict found_values = later_values[period];
    float* __restrict found_periods = later_periods[period];
    for (int i = 0; i < count; ++i) {
      const float value = values[i];
      const float next_value = next_values[i];
      const float next_period = next_periods[i];
      found_values[i] = std::isnan(value) ? next_value : value;
      found_periods[i] = std::isnan(value) ? next_period : static_cast<float>(period);
    }
  }
  for (int period = 0; period < periods; ++period) {
    float* __restrict values = course[period];
    const float* __restrict next_values = later_values[period];
    const float* __restrict next_periods = later_periods[period];
    const auto now = static_cast<float>(period);
    for (int i = 0; i < count; ++i) {
      const float value = values[i];
      const float before = earlier_value[i];
      const float then = earlier_period[i];
      const float after = next_values[i];
      const float between = before + (after - before) * ((now - then) / (next_periods[i] - then));
      const float from_before = std::isnan(after) ? before : between;
      const float filled = std::isnan(before) ? after : from_before;
      values[i] = std::isnan(value) ? filled : value;
      earlier_value[i] = std::isnan(value) ? before : value;
      earlier_period[i] = std::isnan(value) ? then : now;
    }
  }
}

/// Interpolates each stretch of periods that have gaps, with the whole period on either side of it.
template <int Run>
GEO_INLINE void fill_gaps(Runs course, int periods, int count, Runs scratch) {
  for (int start = 0; start < periods; ++start) {
    int end = start;
    while (end < periods && count_missing(course[end], count) > 0) ++end;
    if (end == start) continue;
    const int first = greater(start - 1, 0);
    interpolate<Run>(course.slice(first), lesser(end + 1, periods) - first, count, scratch);
    start = end;
  }
}

/// What becomes of the gaps in the course of one statistic of one band.
struct GapRule {
  bool fills = true;
  bool hides_pixel = true;  ///< if a gap is left
};

/// Fills the gaps of a course, and clears `valid` by those that are left. A count is 0 in the gaps of a pixel that
/// `was_clear` in any period.
template <int Run>
GEO_INLINE void complete_course(Runs course, int periods, int count, Reduction::Kind kind, GapRule rule, Runs scratch,
                                const std::uint8_t* __restrict was_clear, std::uint8_t* __restrict valid) {
  const bool is_count = kind == Reduction::Kind::count;
  const bool fills = rule.fills && !is_count;
  if (fills && periods > 1) fill_gaps<Run>(course, periods, count, scratch);
  // A course that has been filled is missing in all periods or in none.
  for (int period = 0; period < (fills ? 1 : periods); ++period) {
    float* __restrict run = course[period];
    if (is_count) {
      for (int i = 0; i < count; ++i) run[i] = std::isnan(run[i]) && was_clear[i] ? 0 : run[i];
    }
    if (rule.hides_pixel) {
      for (int i = 0; i < count; ++i) valid[i] &= std::isnan(run[i]) ? 0 : 1;
    }
  }
}

}  // namespace geo::math
