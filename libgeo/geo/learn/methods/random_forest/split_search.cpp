// A split's score is Σ count² / size over its two sides, and its gain is what that adds to the node's own score.
//
// The search is exact, but seldom sorts. A histogram of a feature gives the scores at the edges of its bins, and a
// bound on the scores within each bin. Only the bins whose bound reaches the best score so far are searched. Among so
// few samples, each lane of a vector takes a threshold and counts the samples below it. With 249,000 samples of 35
// features, a forest grows in two fifths of the time that it takes with a radix sort of each feature in each node.

#include "geo/learn/methods/random_forest/split_search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

#include "geo/core/radix_sort.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/learn/methods/random_forest/split_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::int32_t> ints;
constexpr hn::ScalableTag<double> doubles;
constexpr std::size_t int_lanes = hn::MaxLanes(ints);
constexpr std::size_t double_lanes = hn::MaxLanes(doubles);
static_assert(int_lanes <= spare_lanes);
using Doubles = hn::Vec<decltype(doubles)>;

/// With more thresholds in a run of bins, sorting is quicker than counting.
constexpr std::size_t most_thresholds = 10 * int_lanes;
/// With no more thresholds in a node, a histogram saves nothing.
constexpr std::size_t few_thresholds = 5 * int_lanes;
/// Each run of bins takes a pass over the node, so those that are close are searched as one.
constexpr std::size_t most_runs = 12;

/// Times the node's size, this is far more than rounding can change a score or a bound.
constexpr double rounding_margin = 1e-12;

/// A trial and a threshold make one number, by which equal gains are ordered.
constexpr double trial_step = 0x1p32;

Doubles load_doubles(const std::int32_t* from) {
  return hn::PromoteTo(doubles, hn::LoadU(hn::Rebind<std::int32_t, decltype(doubles)>(), from));
}

/// Some of a node's samples: all those whose rank in one feature is in a range.
struct Column {
  const SamplesByClass& samples;
  std::size_t trial;
  const std::int32_t* ranks;
  std::int32_t lowest;
  std::int32_t highest;
  const std::int32_t* below;  // the copies of each class below the range; null if there are none

  std::size_t width() const { return highest - lowest + 1; }
  /// Either each sample's rank, or each rank of the range.
  std::size_t thresholds() const { return std::min(samples.count(), width()); }
};

/// The lowest and the highest of the ranks that lie strictly between two others.
std::pair<std::int32_t, std::int32_t> range_of(const std::int32_t* ranks, std::size_t count, std::int32_t floor,
                                               std::int32_t ceiling) {
  auto lowest = hn::Set(ints, INT32_MAX);
  auto highest = hn::Zero(ints);
  for (std::size_t i = 0; i < count; i += int_lanes) {
    const auto rank = hn::LoadU(ints, ranks + i);
    const auto is_between = hn::And(rank > hn::Set(ints, floor), rank < hn::Set(ints, ceiling));
    const auto passes = hn::And(hn::FirstN(ints, std::min(count - i, int_lanes)), is_between);
    lowest = hn::IfThenElse(passes, hn::Min(lowest, rank), lowest);
    highest = hn::IfThenElse(passes, hn::Max(highest, rank), highest);
  }
  return {hn::GetLane(hn::MinOfLanes(ints, lowest)), hn::GetLane(hn::MaxOfLanes(ints, highest))};
}

class Search {
 public:
  Search(const NodeSamples& node, SplitScratch& scratch)
      : node_(node), scratch_(scratch), classes_(node.totals.size()) {
    double squares = 0;
    for (const double total : node.totals) {
      size_ += total;
      squares += total * total;
    }
    own_score_ = squares / size_;
  }

  Split run() {
    const std::size_t count = node_.count();
    std::size_t binned = 0;
    for (std::size_t trial = 0; trial < node_.tried; ++trial) {
      Column all{node_, trial, node_.ranks[trial].data(), 0, INT32_MAX - 1, nullptr};
      if (count > int_lanes) std::tie(all.lowest, all.highest) = range_of(all.ranks, count, -1, INT32_MAX);
      if (classes_ > std::min(most_classes, 2 * int_lanes)) {
        search_by_sorting(all);
      } else if (all.thresholds() <= few_thresholds) {
        search_by_counting(all);
      } else {
        count_bins(all, scratch_.histograms[binned]);
        bound_bins(scratch_.histograms[binned++]);
      }
    }
    for (const Histogram& histogram : std::span(scratch_.histograms).first(binned)) search_bins(histogram);

    const Doubles gain = hn::MaxOfLanes(doubles, gains_);
    const Doubles keys = hn::IfThenElse(gains_ == gain, keys_, hn::Set(doubles, HUGE_VAL));
    const auto key = static_cast<std::int64_t>(hn::GetLane(hn::MinOfLanes(doubles, keys)));
    const int trial = static_cast<int>(key >> 32);
    const auto threshold = static_cast<std::int32_t>(key);
    const std::int32_t* ranks = node_.ranks[trial].data();
    return {trial, range_of(ranks, count, -1, threshold + 1).second, range_of(ranks, count, threshold, INT32_MAX).first,
            hn::GetLane(gain)};
  }

 private:
  /// The two sides of a split in each lane. An empty side scores 0.
  struct Sides {
    Doubles left_size;
    Doubles right_size;
    Doubles left_score;
    Doubles right_score;
  };

  /// `below` has the counts on the left, with the classes `pitch` apart.
  HWY_INLINE Sides sides_of(const std::int32_t* below, std::size_t pitch) const {
    Doubles left_size = hn::Zero(doubles);
    Doubles left_squares = left_size;
    Doubles right_squares = left_size;
    for (std::size_t index = 0; index < classes_; ++index) {
      const Doubles left = load_doubles(below + index * pitch);
      const Doubles right = hn::Set(doubles, node_.totals[index]) - left;
      left_size += left;
      left_squares += left * left;  // whole numbers below 2⁵³, and so exact
      right_squares += right * right;
    }
    const Doubles right_size = hn::Set(doubles, size_) - left_size;
    const Doubles one = hn::Set(doubles, 1);
    return {left_size, right_size, left_squares / hn::Max(left_size, one), right_squares / hn::Max(right_size, one)};
  }

  /// Each lane keeps the best split that it has been offered.
  template <class Mask>
  HWY_INLINE void offer(std::size_t trial, Mask is_split, Doubles gains, Doubles thresholds) {
    const Doubles keys = hn::Set(doubles, static_cast<double>(trial) * trial_step) + thresholds;
    const auto better = hn::And(is_split, hn::Or(gains > gains_, hn::And(gains == gains_, keys < keys_)));
    gains_ = hn::IfThenElse(better, gains, gains_);
    keys_ = hn::IfThenElse(better, keys, keys_);
  }

  void search_by_counting(const Column& column) {
    const std::size_t count = column.thresholds();
    const std::int32_t* copies = column.samples.copies.data();
    for (std::size_t first = 0; first < count; first += int_lanes) {
      const auto thresholds = count == column.samples.count() ? hn::LoadU(ints, column.ranks + first)
                                                              : hn::Iota(ints, column.lowest + first);
      const auto limits = thresholds + hn::Set(ints, 1);
      HWY_ALIGN std::int32_t below[most_classes][int_lanes];
      for (std::int32_t index = 0, i = 0; index < static_cast<int>(classes_); ++index) {
        auto sum = hn::Set(ints, column.below ? column.below[index] : 0);
        for (const std::int32_t end = column.samples.ends[index]; i < end; ++i)
          sum = hn::IfThenElse(hn::Set(ints, column.ranks[i]) < limits, sum + hn::Set(ints, copies[i]), sum);
        hn::Store(sum, ints, below[index]);
      }
      HWY_ALIGN std::int32_t ranks[int_lanes];
      hn::Store(thresholds, ints, ranks);
      for (std::size_t lane = 0; lane < int_lanes && first + lane < count; lane += double_lanes) {
        const Sides sides = sides_of(below[0] + lane, int_lanes);
        const auto has_both = hn::Min(sides.left_size, sides.right_size) > hn::Zero(doubles);
        offer(column.trial, hn::And(has_both, hn::FirstN(doubles, count - first - lane)),
              sides.left_score + sides.right_score - hn::Set(doubles, own_score_), load_doubles(ranks + lane));
      }
    }
  }

  void search_by_sorting(const Column& column) {
    const std::span entries(scratch_.entries.data(), column.samples.count());
    std::vector<std::int64_t>& left = scratch_.left;
    left.resize(classes_);
    std::int64_t left_size = 0;
    std::int64_t left_squares = 0;
    std::int64_t right_squares = 0;
    for (std::size_t index = 0, i = 0; index < classes_; ++index) {
      for (const std::size_t end = column.samples.ends[index]; i < end; ++i)
        entries[i] = static_cast<std::uint64_t>(column.ranks[i]) << 32 | index << 16 | column.samples.copies[i];
      left_size += left[index] = column.below ? column.below[index] : 0;
      left_squares += left[index] * left[index];
      right_squares += (node_.totals[index] - left[index]) * (node_.totals[index] - left[index]);
    }
    radix_sort(entries, scratch_.sorting, 32);
    double best = -HUGE_VAL;
    double threshold = 0;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const auto index = static_cast<std::uint16_t>(entries[i] >> 16);
      const std::int64_t copies = static_cast<std::uint16_t>(entries[i]);
      left_squares += copies * (2 * left[index] + copies);
      right_squares -= copies * (2 * (node_.totals[index] - left[index]) - copies);
      left[index] += copies;
      const auto size = static_cast<double>(left_size += copies);
      if (i + 1 < entries.size() ? entries[i] >> 32 == entries[i + 1] >> 32 : size == size_) continue;
      const double gain =
          static_cast<double>(left_squares) / size + static_cast<double>(right_squares) / (size_ - size) - own_score_;
      if (gain > best) std::tie(best, threshold) = std::pair(gain, entries[i] >> 32);
    }
    offer(column.trial, hn::FirstN(doubles, 1), hn::Set(doubles, best), hn::Set(doubles, threshold));
  }

  void count_bins(const Column& all, Histogram& histogram) const {
    const std::size_t wanted_bins = most_bins(node_.count());
    const int shift = std::bit_width((all.width() - 1) / wanted_bins);
    const std::int32_t lowest = all.lowest;
    const std::size_t bins = ((all.width() - 1) >> shift) + 1;
    histogram.trial = all.trial;
    histogram.lowest = lowest;
    histogram.shift = shift;
    histogram.bins = bins;
    histogram.below.assign(classes_ * histogram.pitch(), 0);
    const std::int32_t* copies = node_.copies.data();
    for (std::size_t index = 0, i = 0; index < classes_; ++index) {
      std::int32_t* counts = &histogram.below[index * histogram.pitch() + 1];
      for (const std::size_t end = node_.ends[index]; i < end; ++i)
        counts[(all.ranks[i] - lowest) >> shift] += copies[i];
      std::partial_sum(counts, counts + bins, counts);
    }
  }

  /// Bounds the scores of each bin's splits, and raises `reached_` to the best score at an edge.
  ///
  /// Take each sample as the unit vector of its class. A side's size less its score is then the sum of its squared
  /// distances from its mean. If up to m samples join a side of n, each adds at least n / (n + m) of its squared
  /// distance from the old mean. The bound lets each sample of a bin join the side to which it adds less.
  void bound_bins(Histogram& histogram) {
    const std::int32_t* below = histogram.below.data();
    const std::size_t pitch = histogram.pitch();
    histogram.bounds.resize(std::max(histogram.bounds.size(), pitch));
    const Doubles one = hn::Set(doubles, 1);
    Doubles reached = hn::Set(doubles, reached_);
    for (std::size_t bin = 0; bin < histogram.bins; bin += double_lanes) {
      const Sides lower = sides_of(below + bin, pitch);
      const Sides upper = sides_of(below + bin + 1, pitch);
      const Doubles per_left = one / upper.left_size;
      const Doubles per_right = one / lower.right_size;
      Doubles bound = lower.left_score + upper.right_score;
      for (std::size_t index = 0; index < classes_; ++index) {
        const Doubles left = load_doubles(below + index * pitch + bin);
        const Doubles with_bin = load_doubles(below + index * pitch + bin + 1);
        const Doubles right = hn::Set(doubles, node_.totals[index]) - with_bin;
        const Doubles to_left = (lower.left_size - left - left + lower.left_score) * per_left;
        const Doubles to_right = (upper.right_size - right - right + upper.right_score) * per_right;
        bound += (with_bin - left) * (one - hn::Min(to_left, to_right));
      }
      hn::StoreU(bound, doubles, &histogram.bounds[bin]);
      reached = hn::Max(reached, lower.left_score + lower.right_score);
    }
    reached_ = hn::GetLane(hn::MaxOfLanes(doubles, reached));
  }

  /// The last sample of a bin splits at its upper edge, so every split belongs to a bin and is within its bound.
  void search_bins(const Histogram& histogram) {
    const double enough =
        std::max(reached_, own_score_ + hn::GetLane(hn::MaxOfLanes(doubles, gains_))) - rounding_margin * size_;
    const std::size_t widest_gap = histogram.bins / most_runs;
    for (std::size_t bin = 0; bin < histogram.bins; ++bin) {
      if (histogram.bounds[bin] < enough) continue;
      std::int32_t below[most_classes];
      for (std::size_t index = 0; index < classes_; ++index)
        below[index] = histogram.below[index * histogram.pitch() + bin];
      const std::int32_t lowest = histogram.edge(bin);
      for (std::size_t next = bin + 1; next < histogram.bins && next <= bin + 1 + widest_gap; ++next) {
        if (histogram.bounds[next] >= enough) bin = next;
      }
      const Column run = choose(histogram.trial, lowest, histogram.edge(bin + 1) - 1, below);
      run.thresholds() <= most_thresholds ? search_by_counting(run) : search_by_sorting(run);
    }
  }

  /// The node's samples whose rank is from `lowest` to `highest`.
  Column choose(std::size_t trial, std::int32_t lowest, std::int32_t highest, const std::int32_t* below) {
    const std::int32_t* ranks = node_.ranks[trial].data();
    const std::int32_t* copies = node_.copies.data();
    std::int32_t* chosen_ranks = scratch_.ranks.data();
    std::int32_t* chosen_copies = scratch_.chosen.copies.data();
    SamplesByClass& chosen = scratch_.chosen;
    chosen.ends.resize(classes_);
    std::size_t count = 0;
    for (std::size_t index = 0, begin = 0; index < classes_; begin = node_.ends[index++]) {
      for (std::size_t i = begin, end = node_.ends[index]; i < end; i += int_lanes) {
        const auto rank = hn::LoadU(ints, ranks + i);
        const auto outside = hn::Or(rank<hn::Set(ints, lowest), rank> hn::Set(ints, highest));
        const auto wanted = hn::AndNot(outside, hn::FirstN(ints, std::min(end - i, int_lanes)));
        if (HWY_TARGET > HWY_AVX3 && hn::AllFalse(ints, wanted)) continue;  // only AVX-512 packs lanes cheaply
        hn::StoreU(hn::Compress(rank, wanted), ints, chosen_ranks + count);
        hn::StoreU(hn::Compress(hn::LoadU(ints, copies + i), wanted), ints, chosen_copies + count);
        count += hn::CountTrue(ints, wanted);
      }
      chosen.ends[index] = count;
    }
    return {chosen, trial, chosen_ranks, lowest, highest, below};
  }

  Doubles gains_ = hn::Set(doubles, -HUGE_VAL);
  Doubles keys_ = hn::Zero(doubles);
  const NodeSamples& node_;
  SplitScratch& scratch_;
  std::size_t classes_;
  double size_ = 0;
  double own_score_ = 0;
  double reached_ = 0;  // a score that the best split has at least
};

}  // namespace

Split search_node(const NodeSamples& node, SplitScratch& scratch) { return Search(node, scratch).run(); }

}  // namespace geo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo {

HWY_EXPORT(search_node);

SplitScratch::SplitScratch(std::size_t most_samples, std::size_t most_trials)
    : histograms(most_trials),
      chosen{Buffer<std::int32_t>(most_samples + spare_lanes)},
      ranks(most_samples + spare_lanes),
      entries(most_samples),
      sorting(most_samples) {}

Split find_split(const NodeSamples& node, SplitScratch& scratch) {
  return HWY_DYNAMIC_DISPATCH(search_node)(node, scratch);
}

}  // namespace geo
#endif
