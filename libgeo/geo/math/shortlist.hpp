#pragma once

#include "geo/math/heap.hpp"
#include "geo/math/screen.hpp"

namespace geo::math {

struct alignas(8) Candidate {
  std::uint32_t sum;  ///< between the codes
  std::uint32_t slot;
};

/// One pixel's screened search. It lists the samples whose codes are within reach of the pixel's, and scores them
/// exactly when the list is full, and at the end. The reach only shrinks, as nearer codes turn up.
///
/// The reach is an estimate, and exactness rests on `finish` alone. Clamping brings no two points farther apart, and
/// rounding moves each by at most its error. So a sample whose code is beyond the reach is itself farther from the
/// pixel than the reach less both rounding errors.
///
/// Its arrays' elements lie `Stride` apart. `Scorer::sum` takes the `distance_sum` to `Scorer::at_once` samples:
/// a sum is a chain of additions, and several overlap.
template <Metric M, int Stride, class Scorer>
class Shortlist {
 public:
  static constexpr int capacity = 256;

  struct Storage {
    Strided<std::uint32_t, Stride> least_sums;  ///< k
    Strided<Neighbour, Stride> nearest;         ///< k
    Strided<Candidate, Stride> candidates;      ///< `capacity`
  };

  GEO_HOST_DEVICE Shortlist(const ScreenView& screen, const float* pixel, const CodingError& error, int k,
                            const Storage& storage)
      : screen_(screen),
        pixel_(pixel),
        least_(storage.least_sums, k, unlimited),
        nearest_(storage.nearest, k, no_neighbour),
        candidates_(storage.candidates),
        worth_scoring_(4 * (capacity + k) + screen.samples.points / samples_for_one_score),
        rounding_(error.rounding + screen.rounding),
        allowance_(rounding_ + error.clamping + likely_error(screen.coding.features)) {
    if (error.clamping > far_in_roundings * screen.rounding) stop();
  }

  /// No length is within the reach of a search that has stopped.
  GEO_HOST_DEVICE float reach() const { return reach_; }
  /// The largest sum within reach.
  GEO_HOST_DEVICE int limit() const { return limit_; }
  GEO_HOST_DEVICE bool stopped() const { return limit_ < 0; }

  GEO_HOST_DEVICE void stop() {
    reach_ = NAN;
    limit_ = -1;
    size_ = 0;
  }

  /// A list that is not full takes a block of samples. Call `tighten` after them.
  GEO_HOST_DEVICE void add(std::uint32_t sum, std::uint32_t slot) {
    candidates_[size_++] = {sum, slot};
    least_.offer(sum);
  }

  GEO_HOST_DEVICE void tighten() {
    if (second_try_ || least_.top() == unlimited) return;
    set_reach((distance_of_sum(static_cast<float>(least_.top()), M) + allowance_) * length_margin);
  }

  GEO_HOST_DEVICE bool is_full() const { return size_ + block_size > capacity; }

  GEO_HOST_DEVICE void make_room() {
    prune();
    if (size_ <= capacity * 3 / 4) return;
    if (size_ > worth_scoring_) return stop();
    worth_scoring_ -= size_;
    score();
  }

  /// Returns whether `nearest` is proved to hold the k nearest of all samples. If not, the list is ready for a second
  /// try, with the reach that the proof needs, or has stopped.
  GEO_HOST_DEVICE bool finish() {
    if (stopped()) return false;
    prune();
    score();
    const Coding& coding = screen_.coding;
    const float length = distance_of_sum(reach_of(sum_of(nearest_.top()), coding.features), M) * coding.scale;
    const float needed = (length + rounding_) * length_margin;
    if (needed <= reach_) return true;
    set_reach(needed);
    nearest_.fill(no_neighbour);
    if (second_try_) stop();
    second_try_ = true;
    return false;
  }

  /// Nearest first. Call it once, at the end.
  GEO_HOST_DEVICE Strided<Neighbour, Stride> nearest() { return nearest_.sorted(); }

 private:
  static constexpr int unlimited = 1 << 30;
  /// The packet search passes about so many samples in the time that scoring one candidate takes.
  static constexpr int samples_for_one_score = 32;
  /// A pixel so far outside the codes' range, such as a cloud, would list most samples.
  static constexpr float far_in_roundings = 64;

  /// Three standard deviations of the error in a length between codes. With less, more proofs fail.
  GEO_HOST_DEVICE static float likely_error(int features) {
    return 1.22F * (M == Metric::manhattan ? sqrtf(static_cast<float>(features)) : 1);
  }

  GEO_HOST_DEVICE void set_reach(float length) {
    reach_ = length * length_margin;
    limit_ = static_cast<int>(lesser(sum_of_length<M>(reach_), static_cast<float>(unlimited)));
  }

  /// Drops the candidates that are no longer within reach.
  GEO_HOST_DEVICE void prune() {
    constexpr int at_once = 4;  // so that the GPU waits for memory less often
    int kept = 0;
    for (int first = 0; first < size_; first += at_once) {
      Candidate some[at_once];
      for (int i = 0; i < at_once; ++i) some[i] = candidates_[lesser(first + i, size_ - 1)];
      for (int i = 0; i < at_once; ++i) {
        candidates_[kept] = some[i];
        kept += (first + i < size_) & (static_cast<int>(some[i].sum) <= limit_);
      }
    }
    size_ = kept;
  }

  /// Empties the list into the nearest so far.
  GEO_HOST_DEVICE void score() {
    for (int first = 0; first < size_; first += Scorer::at_once) {
      std::uint32_t rows[Scorer::at_once];
      const float* samples[Scorer::at_once];
      for (int j = 0; j < Scorer::at_once; ++j) {
        rows[j] = screen_.rows[candidates_[lesser(first + j, size_ - 1)].slot];
        samples[j] = screen_.values + std::size_t{rows[j]} * screen_.width;
      }
      float sums[Scorer::at_once];
      Scorer::template sum<M>(pixel_, samples, screen_.width, sums);
      GEO_UNROLL
      for (int j = 0; j < Scorer::at_once; ++j) {
        if (first + j < size_) nearest_.offer(neighbour_key(sums[j], rows[j]));
      }
    }
    size_ = 0;
  }

  const ScreenView& screen_;
  const float* pixel_;
  LeastKeys<std::uint32_t, Stride> least_;
  LeastKeys<Neighbour, Stride> nearest_;
  Strided<Candidate, Stride> candidates_;
  int size_ = 0;
  int worth_scoring_;  ///< how many more candidates, before it gives up
  float rounding_;
  float allowance_;
  float reach_ = HUGE_VALF;
  int limit_ = unlimited;
  bool second_try_ = false;
};

}  // namespace geo::math
