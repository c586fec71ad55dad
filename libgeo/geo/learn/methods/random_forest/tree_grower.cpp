#include "geo/learn/methods/random_forest/tree_grower.hpp"

#include <numeric>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/radix_sort.hpp"
#include "geo/core/random.hpp"
#include "geo/learn/methods/random_forest/parts.hpp"
#include "geo/learn/methods/random_forest/quantity_split.hpp"
#include "geo/learn/methods/random_forest/split_search.hpp"
#include "geo/math/median.hpp"

namespace geo {
namespace {

/// A sample that the bootstrap drew.
struct Drawn {
  std::uint32_t row;
  std::uint16_t class_index;
  std::uint16_t copies;
};

class TreeGrower {
 public:
  TreeGrower(const Model& model, const RankedSamples& ranked, const TreeTargets& targets, std::uint64_t seed)
      : ranked_(ranked),
        targets_(targets),
        seed_(seed),
        feature_bits_(ForestView(model, nullptr).feature_bits),
        features_(ranked.features()),
        drawn_(bootstrap(std::max<std::size_t>(model.legend.size(), 1))),
        above_(drawn_.size()),
        tried_(features_to_try(model.size())),
        scratch_(drawn_.size(), tried_.size()) {
    std::iota(features_.begin(), features_.end(), 0);
    node_.copies.resize(drawn_.size() + spare_lanes);
    node_.ranks.resize(tried_.size());
    for (auto& ranks : node_.ranks) ranks.resize(drawn_.size() + spare_lanes);
    tree_ = {Buffer<TreeNode>(1), std::vector<bool>(targets.rows()), std::vector<double>(features_.size())};
    for (const Drawn& sample : drawn_) tree_.in_bag[sample.row] = true;
  }

  GrownTree grow() {
    std::vector<std::pair<std::size_t, std::span<Drawn>>> waiting{{0, drawn_}};
    while (!waiting.empty()) {
      throw_if_cancelled();
      const auto [node, samples] = waiting.back();
      waiting.pop_back();
      if (const std::optional<float> value = sole_value(samples)) {
        tree_.nodes[node] = {*value, 0};
        continue;
      }
      count_classes(samples);
      draw_features(samples);
      if (node_.tried == 0) {
        tree_.nodes[node] = {typical_value(samples), 0};
        continue;
      }
      const Split split = best_split(samples);
      const int feature = tried_[split.trial];
      const std::size_t child = tree_.nodes.size();
      if (child + 1 >= std::uint64_t{1} << (32 - feature_bits_))
        throw InputError("with so many features a tree has too many nodes; give a smaller {}", option("max-samples"));
      tree_.nodes.resize(child + 2);
      tree_.nodes[node] = {ranked_.between(feature, split.low, split.high),
                           static_cast<std::uint32_t>(child << feature_bits_ | feature)};
      tree_.importances[feature] += split.gain;
      const std::size_t below = divide(samples, split);
      waiting.emplace_back(child + 1, samples.subspan(below));
      waiting.emplace_back(child, samples.first(below));
    }
    return std::move(tree_);
  }

 private:
  std::uint64_t random() { return random_rank(seed_, draws_++); }

  bool has_quantity() const { return !targets_.values.empty(); }

  /// The class or the value that all the samples have, if they do.
  std::optional<float> sole_value(std::span<const Drawn> samples) const {
    if (!has_quantity()) {
      const std::uint16_t first = samples.front().class_index;
      return first == samples.back().class_index ? std::optional<float>(first) : std::nullopt;
    }
    const float first = targets_.values[samples.front().row];
    const auto is_the_same = [&](const Drawn& sample) { return targets_.values[sample.row] == first; };
    return std::ranges::all_of(samples, is_the_same) ? std::optional(first) : std::nullopt;
  }

  /// The commonest class, or the mean.
  float typical_value(std::span<const Drawn> samples) const {
    if (has_quantity()) return static_cast<float>(mean_of(samples));
    const std::size_t commonest = std::ranges::max_element(node_.totals) - node_.totals.begin();
    return samples[node_.ends[commonest] - 1].class_index;
  }

  double mean_of(std::span<const Drawn> samples) const {
    double sum = 0;
    for (const Drawn& sample : samples) sum += static_cast<double>(targets_.values[sample.row]) * sample.copies;
    return sum / node_.totals[0];
  }

  Split best_split(std::span<const Drawn> samples) {
    if (!has_quantity()) return find_split(node_, scratch_);
    const double mean = mean_of(samples);
    residuals_.clear();
    for (const Drawn& sample : samples) residuals_.push_back((targets_.values[sample.row] - mean) * sample.copies);
    return quantity_search_.find(node_, residuals_);
  }

  /// In the order of their classes and then of their rows, which every node keeps.
  Buffer<Drawn> bootstrap(std::size_t class_count) {
    const std::size_t count = targets_.rows();
    std::vector<std::uint16_t> copies(count);
    for (std::size_t i = 0; i < count; ++i) ++copies[random() % count];
    std::vector<std::uint32_t> places(class_count + 1);
    for (std::size_t row = 0; row < count; ++row) ++places[targets_.class_of(row) + 1];
    std::partial_sum(places.begin(), places.end(), places.begin());
    Buffer<Drawn> drawn(count);
    for (std::uint32_t row = 0; row < count; ++row) {
      const std::uint16_t index = targets_.class_of(row);
      drawn[places[index]++] = {row, index, copies[row]};
    }
    std::erase_if(drawn, [](const Drawn& sample) { return sample.copies == 0; });
    return drawn;
  }

  void count_classes(std::span<const Drawn> samples) {
    node_.ends.clear();
    node_.totals.clear();
    std::int32_t* copies = node_.copies.data();
    for (std::size_t i = 0; i < samples.size();) {
      const std::uint16_t index = samples[i].class_index;
      std::int32_t total = 0;
      for (; i < samples.size() && samples[i].class_index == index; ++i) total += copies[i] = samples[i].copies;
      node_.ends.push_back(i);
      node_.totals.push_back(total);
    }
  }

  /// A feature that is constant in the node does not count as tried.
  void draw_features(std::span<const Drawn> samples) {
    node_.tried = 0;
    for (std::size_t next = 0; next < features_.size() && node_.tried < tried_.size();) {
      const std::size_t first = node_.tried;
      const std::size_t end = std::min(tried_.size(), first + features_.size() - next);
      for (std::size_t trial = first; trial < end; ++trial, ++next) {
        std::swap(features_[next], features_[next + random() % (features_.size() - next)]);
        tried_[trial] = features_[next];
      }
      gather_ranks(samples, first, end);
      for (std::size_t trial = first; trial < end; ++trial) {
        const std::span ranks(node_.ranks[trial].data(), samples.size());
        if (std::ranges::adjacent_find(ranks, std::not_equal_to()) == ranks.end()) continue;
        node_.ranks[node_.tried].swap(node_.ranks[trial]);
        tried_[node_.tried++] = tried_[trial];
      }
    }
  }

  /// A few rows at a time, which then stay in the cache for the next feature.
  void gather_ranks(std::span<const Drawn> samples, std::size_t first_trial, std::size_t end_trial) {
    constexpr std::size_t rows_at_once = 32;
    constexpr std::size_t rows_in_cache = 2048;
    const bool is_far = samples.size() > rows_in_cache;
    const std::size_t pitch = ranked_.features();
    for (std::size_t first = 0; first < samples.size(); first += rows_at_once) {
      const std::size_t end = std::min(first + rows_at_once, samples.size());
      for (std::size_t trial = first_trial; trial < end_trial; ++trial) {
        const std::int32_t* column = ranked_.row(0) + tried_[trial];
        std::int32_t* ranks = node_.ranks[trial].data();
        for (std::size_t i = end + rows_at_once; is_far && i < std::min(end + 2 * rows_at_once, samples.size()); ++i)
          __builtin_prefetch(column + samples[i].row * pitch, 0, 2);
#pragma GCC unroll 4
        for (std::size_t i = first; i < end; ++i) ranks[i] = column[samples[i].row * pitch];
      }
    }
  }

  /// Moves the samples below the split to the front, in order and without a branch, and counts them.
  std::size_t divide(std::span<Drawn> samples, const Split& split) {
    const std::int32_t* ranks = node_.ranks[split.trial].data();
    std::size_t below = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      samples[below] = above_[i - below] = samples[i];
      below += ranks[i] <= split.low ? 1 : 0;
    }
    std::copy_n(above_.begin(), samples.size() - below, samples.begin() + below);
    return below;
  }

  const RankedSamples& ranked_;
  const TreeTargets& targets_;
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  int feature_bits_;
  std::vector<int> features_;
  Buffer<Drawn> drawn_;
  Buffer<Drawn> above_;
  std::vector<int> tried_;  // the feature of each trial
  NodeSamples node_;
  SplitScratch scratch_;
  QuantitySplitSearch quantity_search_;
  std::vector<double> residuals_;
  GrownTree tree_;
};

}  // namespace

RankedSamples::RankedSamples(const Matrix& samples) : values_(samples.columns), ranks_(samples.rows * samples.columns) {
  parallel_each(features(), [&](std::size_t feature) {
    Buffer<std::uint64_t> entries(samples.rows);
    Buffer<std::uint64_t> scratch(samples.rows);
    for (std::size_t row = 0; row < samples.rows; ++row)
      entries[row] = std::uint64_t{math::to_key(samples.row(row)[feature])} << 32 | row;
    radix_sort(entries, scratch, 32);
    std::vector<float> values;
    for (const std::uint64_t entry : entries) {
      const auto value = math::from_key<float>(entry >> 32);
      if (values.empty() || value != values.back()) values.push_back(value);
      ranks_[static_cast<std::uint32_t>(entry) * features() + feature] = values.size() - 1;
    }
    values_[feature] = std::move(values);
  });
}

float RankedSamples::between(int feature, std::int32_t low, std::int32_t high) const {
  const std::vector<float>& values = values_[feature];
  const float middle = (values[low] + values[high]) / 2;
  return middle < values[high] ? middle : values[low];
}

GrownTree grow_tree(const Model& model, const RankedSamples& samples, const TreeTargets& targets, std::uint64_t seed) {
  return TreeGrower(model, samples, targets, seed).grow();
}

}  // namespace geo
