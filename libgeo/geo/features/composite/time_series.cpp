#include "geo/features/composite/time_series.hpp"

#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/features/composite/time_series.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// The loops over pixels have no branches, so that the compiler turns them into vector instructions.
HWY_BEFORE_NAMESPACE();
namespace geo::HWY_NAMESPACE {

void load(const Plane& stored, double scale, double offset, const std::uint8_t* valid, std::size_t first, int count,
          float* to) {
  stored.visit([=]<class T>(const T* all) {
    const T* __restrict from = all + first;
    const std::uint8_t* __restrict is_valid = valid + first;
    float* __restrict values = to;
    for (int i = 0; i < count; ++i) {
      const auto value = static_cast<float>(from[i] * scale + offset);
      values[i] = ((is_valid[i] != 0) & (std::abs(value) < HUGE_VALF)) ? value : NAN;
    }
  });
}

/// A run of pixels on each date of a period.
class Dates {
 public:
  Dates(float* values, int dates, int count) : values_(values), dates_(dates), count_(count) {
    std::fill_n(known_, count, 0.0F);
    each_value([&](int i, float value) { known_[i] += std::isnan(value) ? 0.0F : 1.0F; });
  }

  void known_count(float* __restrict to) const {
    for (int i = 0; i < count_; ++i) to[i] = known_[i] > 0 ? known_[i] : NAN;
  }

  void first(float* __restrict to) const {
    std::fill_n(to, count_, NAN);
    each_value([=](int i, float value) { to[i] = std::isnan(to[i]) ? value : to[i]; });
  }

  void last(float* __restrict to) const {
    std::fill_n(to, count_, NAN);
    each_value([=](int i, float value) { to[i] = std::isnan(value) ? to[i] : value; });
  }

  void moment(bool is_deviation, float* __restrict to) const {
    double mean[run_pixels] = {};
    double squares[run_pixels] = {};
    each_value([&](int i, double value) { mean[i] += std::isnan(value) ? 0 : value; });
    for (int i = 0; i < count_; ++i) mean[i] = known_[i] > 0 ? mean[i] / known_[i] : NAN;
    for (int i = 0; i < count_; ++i) to[i] = static_cast<float>(mean[i]);
    if (!is_deviation) return;
    each_value(
        [&](int i, double value) { squares[i] += std::isnan(value) ? 0 : (value - mean[i]) * (value - mean[i]); });
    for (int i = 0; i < count_; ++i)
      to[i] = known_[i] > 0 ? static_cast<float>(std::sqrt(squares[i] / known_[i])) : NAN;
  }

  /// Each pixel's values, with the missing ones last, by Batcher's merge exchange (Knuth, Algorithm 5.2.2M).
  void sort() {
    each_value([](int, float& value) { value = std::isnan(value) ? HUGE_VALF : value; });
    const int top = static_cast<int>(std::bit_ceil(static_cast<unsigned>(dates_)) / 2);
    for (int p = top; p > 0; p /= 2) {
      for (int q = top, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p) {
        for (int date = 0; date + d < dates_; ++date) {
          if ((date & p) == r) order(run(date), run(date + d));
        }
      }
    }
  }

  /// Of sorted values, by NumPy's linear rule.
  void percentile(float percent, float* __restrict to) const {
    float place[run_pixels];
    float above[run_pixels];
    for (int i = 0; i < count_; ++i) place[i] = (known_[i] - 1) * percent / 100;
    std::fill_n(to, count_, NAN);
    std::fill_n(above, count_, NAN);
    for (int date = 0; date < dates_; ++date) {
      const float* __restrict values = run(date);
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
      const float low = to[i];
      const float high = above[i];
      const float share = place[i] - std::floor(place[i]);
      const float between = low * (1 - share) + high * share;
      const float value = high == low ? low : between;
      to[i] = known_[i] > 0 ? value : NAN;
    }
  }

 private:
  float* run(int date) const { return values_ + static_cast<std::size_t>(date) * run_pixels; }

  template <class Visit>
  HWY_INLINE void each_value(Visit visit) const {
    for (int date = 0, count = count_; date < dates_; ++date) {
      float* __restrict values = run(date);
      for (int i = 0; i < count; ++i) visit(i, values[i]);
    }
  }

  void order(float* __restrict low, float* __restrict high) const {
    for (int i = 0; i < count_; ++i) {
      const float a = low[i];
      const float b = high[i];
      low[i] = b < a ? b : a;
      high[i] = a < b ? b : a;
    }
  }

  float* values_;
  int dates_;
  int count_;
  alignas(64) float known_[run_pixels];
};

void reduce(float* values, int dates, int pixels, std::span<const Statistic> statistics, float* const* results) {
  using enum Statistic::Kind;
  Dates period(values, dates, pixels);
  for (std::size_t i = 0; i < statistics.size(); ++i) {
    const Statistic::Kind kind = statistics[i].kind;
    if (kind == count) period.known_count(results[i]);
    if (kind == first) period.first(results[i]);
    if (kind == last) period.last(results[i]);
    if (kind == mean || kind == stddev) period.moment(kind == stddev, results[i]);
  }
  if (std::ranges::count(statistics, percentile, &Statistic::kind) > 0) period.sort();
  for (std::size_t i = 0; i < statistics.size(); ++i) {
    if (statistics[i].kind == percentile) period.percentile(statistics[i].percent, results[i]);
  }
}

/// For each pixel of a run, the nearest value that is known in one direction, and its period.
struct Nearest {
  float value[run_pixels];
  float period[run_pixels];
};

void fill(std::span<float* const> periods, int count, float* scratch) {
  auto* later = reinterpret_cast<Nearest*>(scratch);
  Nearest earlier;
  std::fill_n(earlier.value, count, NAN);
  std::fill_n(earlier.period, count, NAN);
  for (auto period = std::ssize(periods) - 1; period >= 0; --period) {
    const float* __restrict values = periods[period];
    const Nearest* __restrict next = period + 1 < std::ssize(periods) ? &later[period + 1] : &earlier;
    Nearest* __restrict own = &later[period];
    const auto now = static_cast<float>(period);
    for (int i = 0; i < count; ++i) {
      const float next_value = next->value[i];
      const float next_period = next->period[i];
      own->value[i] = std::isnan(values[i]) ? next_value : values[i];
      own->period[i] = std::isnan(values[i]) ? next_period : now;
    }
  }
  for (std::size_t period = 0; period < periods.size(); ++period) {
    float* __restrict values = periods[period];
    const Nearest* __restrict next = &later[period];
    const auto now = static_cast<float>(period);
    for (int i = 0; i < count; ++i) {
      const float value = values[i];
      const float before = earlier.value[i];
      const float then = earlier.period[i];
      const float after = next->value[i];
      const float between = before + (after - before) * ((now - then) / (next->period[i] - then));
      const float from_before = std::isnan(after) ? before : between;
      const float filled = std::isnan(before) ? after : from_before;
      values[i] = std::isnan(value) ? filled : value;
      earlier.value[i] = std::isnan(value) ? before : value;
      earlier.period[i] = std::isnan(value) ? then : now;
    }
  }
}

}  // namespace geo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo {

HWY_EXPORT(load);
HWY_EXPORT(reduce);
HWY_EXPORT(fill);

void load_values(const Plane& stored, const Band& units, const std::uint8_t* valid, std::size_t first, int count,
                 float* to) {
  HWY_DYNAMIC_DISPATCH(load)(stored, units.scale, units.offset, valid, first, count, to);
}

void reduce_dates(float* values, int dates, int count, std::span<const Statistic> statistics, float* const* results) {
  HWY_DYNAMIC_DISPATCH(reduce)(values, dates, count, statistics, results);
}

void fill_gaps(std::span<float* const> periods, int count, float* scratch) {
  HWY_DYNAMIC_DISPATCH(fill)(periods, count, scratch);
}

}  // namespace geo
#endif
