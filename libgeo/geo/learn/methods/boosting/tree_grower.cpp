// One tree of gradient boosting, from histograms of the samples' slopes (Ke et al. 2017). Each histogram is summed by
// one thread in the samples' order, so the tree is the same on any number of threads.

#include <cmath>
#include <numeric>

#include "geo/core/parallel.hpp"
#include "geo/core/random.hpp"
#include "geo/learn/methods/boosting/parts.hpp"

namespace geo {
namespace {

constexpr std::size_t most_bins = BoostedTrees::most_thresholds + 1;
constexpr std::size_t fewest_bins = 32;
constexpr std::size_t samples_per_bin = 16;
constexpr std::size_t rows_for_quantiles = 200'000;
constexpr std::size_t codes_per_task = 1 << 18;

/// Added to a leaf's hessian. Without it, a leaf of a rare class takes steps that are far too long.
constexpr double ridge = 1;
constexpr double least_gain = 1e-6;

/// 20, but no more than half a class of the mean size. Few plots get smaller leaves.
double fewest_in_leaf(const ModelSize& size) {
  const std::size_t fitting =
      size.quantities > 0 ? std::lround(0.4 * std::sqrt(size.samples)) : size.samples / size.classes / 2;
  return static_cast<double>(std::clamp<std::size_t>(fitting, 1, 20));
}

/// Measurements are noisy, and full trees would learn those of a few hundred plots by heart.
std::size_t most_leaves(const ModelSize& size) {
  constexpr std::size_t plots_per_leaf = 80;
  if (size.quantities == 0) return boosted_leaves;
  return std::clamp<std::size_t>(size.samples / plots_per_leaf, 8, boosted_leaves);
}

struct Sums {
  double gradient = 0;
  double hessian = 0;
  double count = 0;

  void operator+=(const Sums& other) {
    *this = {gradient + other.gradient, hessian + other.hessian, count + other.count};
  }
  Sums operator-(const Sums& other) const {
    return {gradient - other.gradient, hessian - other.hessian, count - other.count};
  }
  /// Newton's step, and twice the fall in the loss that it brings.
  double step() const { return -gradient / (hessian + ridge); }
  double gain() const { return -gradient * step(); }
};

struct Split {
  double gain = 0;
  int feature = 0;
  int bin = 0;  ///< the last that goes to the first child
  Sums first;
};

struct Leaf {
  std::size_t node;
  std::span<std::uint32_t> rows;
  Sums sums;
  std::vector<Sums> histogram;  ///< the bins of each feature in turn
  Split best;
};

class TreeGrower {
 public:
  TreeGrower(const Model& model, const BinnedSamples& samples, std::span<const Slopes> slopes)
      : samples_(samples),
        slopes_(slopes),
        fewest_(fewest_in_leaf(model.size())),
        feature_bits_(DecisionTrees(model, nullptr, 0).feature_bits),
        rows_(samples.rows),
        spare_rows_(samples.rows),
        gathered_(samples.rows) {
    for (const Bins& bins : samples.bins) starts_.push_back(starts_.back() + bins.count());
    std::iota(rows_.begin(), rows_.end(), 0);
    Leaf& root = leaves_.emplace_back(Leaf{0, rows_});
    fill_histogram(root);
    for (std::size_t bin = 0; bin < starts_[1]; ++bin) root.sums += root.histogram[bin];
    find_split(root);
  }

  std::vector<TreeNode> grow(double learning_rate, std::size_t leaf_count, float* logits) {
    while (leaves_.size() < leaf_count) {
      Leaf& leaf = *std::ranges::max_element(leaves_, {}, [](const Leaf& candidate) { return candidate.best.gain; });
      if (leaf.best.gain < least_gain) break;
      leaves_.push_back(split(leaf));
    }
    for (const Leaf& leaf : leaves_) {
      const auto value = static_cast<float>(learning_rate * leaf.sums.step());
      nodes_[leaf.node].threshold = value;
      for (const std::uint32_t row : leaf.rows) logits[row] += value;
    }
    return std::move(nodes_);
  }

 private:
  void fill_histogram(Leaf& leaf) {
    const std::size_t count = leaf.rows.size();
    for (std::size_t i = 0; i < count; ++i) gathered_[i] = slopes_[leaf.rows[i]];
    leaf.histogram.resize(starts_.back());
    parallel_ranges(samples_.bins.size(), 4 * (codes_per_task / 4 / count + 1),
                    [&](std::size_t begin, std::size_t end) {
                      for (; begin + 4 <= end; begin += 4) add_to_histogram<4>(leaf, begin);
                      for (; begin + 2 <= end; begin += 2) add_to_histogram<2>(leaf, begin);
                      if (begin < end) add_to_histogram<1>(leaf, begin);
                    });
  }

  /// Neighbouring samples often share a bin, and with several features at once its sum has time to arrive.
  template <std::size_t Features>
  void add_to_histogram(Leaf& leaf, std::size_t first) const {
    const std::uint8_t* codes[Features];
    Sums* bins[Features];
    for (std::size_t i = 0; i < Features; ++i) {
      codes[i] = &samples_.codes[(first + i) * samples_.rows];
      bins[i] = &leaf.histogram[starts_[first + i]];
    }
    for (const Slopes* slopes = gathered_.data(); const std::uint32_t row : leaf.rows) {
      const Sums sums{slopes->gradient, slopes->hessian, 1};
      ++slopes;
      for (std::size_t i = 0; i < Features; ++i) bins[i][codes[i][row]] += sums;
    }
  }

  void find_split(Leaf& leaf) const {
    leaf.best = {};
    const double unsplit = leaf.sums.gain();
    for (int feature = 0; feature < std::ssize(samples_.bins) && leaf.sums.count >= 2 * fewest_; ++feature) {
      const Sums* bins = &leaf.histogram[starts_[feature]];
      Sums first;
      for (int bin = 0; bin < samples_.bins[feature].count(); ++bin) {
        if (bins[bin].count == 0) continue;
        first += bins[bin];
        if (leaf.sums.count - first.count < fewest_) break;
        const double gain = first.gain() + (leaf.sums - first).gain() - unsplit;
        if (gain > leaf.best.gain && first.count >= fewest_) leaf.best = {gain, feature, bin, first};
      }
    }
  }

  /// Every bin of a gap between the leaf's samples splits them alike. The middle one suits other pixels best.
  int middle_of_gap(const Leaf& leaf) const {
    const Sums* bins = &leaf.histogram[starts_[leaf.best.feature]];
    int last = leaf.best.bin;
    while (bins[last + 1].count == 0) ++last;
    return (leaf.best.bin + last) / 2;
  }

  /// `leaf` becomes its larger child, whose histogram is what the smaller one leaves. Returns the smaller.
  Leaf split(Leaf& leaf) {
    const Split best = leaf.best;
    const std::size_t child = nodes_.size();
    nodes_[leaf.node] = {samples_.bins[best.feature].threshold(middle_of_gap(leaf)),
                         static_cast<std::uint32_t>(child << feature_bits_ | best.feature)};
    nodes_.resize(child + 2);

    const std::uint8_t* codes = &samples_.codes[best.feature * samples_.rows];
    std::size_t low = 0;
    std::size_t high = 0;
    for (const std::uint32_t row : leaf.rows) {
      leaf.rows[low] = spare_rows_[high] = row;
      const auto is_high = static_cast<std::size_t>(codes[row] > best.bin);
      high += is_high;
      low += 1 - is_high;
    }
    std::copy_n(spare_rows_.begin(), high, &leaf.rows[low]);

    Leaf smaller{child, leaf.rows.first(low), best.first};
    Leaf larger{child + 1, leaf.rows.subspan(low), leaf.sums - best.first};
    if (low > high) std::swap(smaller, larger);
    fill_histogram(smaller);
    larger.histogram = std::move(leaf.histogram);
    std::ranges::transform(larger.histogram, smaller.histogram, larger.histogram.begin(), std::minus());
    find_split(smaller);
    find_split(larger);
    leaf = std::move(larger);
    return smaller;
  }

  const BinnedSamples& samples_;
  std::span<const Slopes> slopes_;
  double fewest_;
  int feature_bits_;
  std::vector<std::size_t> starts_{0};  // of each feature's bins in a histogram
  Scratch<std::uint32_t> rows_;         // leaf by leaf
  Scratch<std::uint32_t> spare_rows_;
  Scratch<Slopes> gathered_;  // of one leaf's rows
  std::vector<Leaf> leaves_;
  std::vector<TreeNode> nodes_ = std::vector<TreeNode>(1);
};

}  // namespace

BinnedSamples::BinnedSamples(const Matrix& samples)
    : rows(samples.rows), bins(samples.columns, Bins({})), codes(samples.values.size()) {
  parallel_each(bins.size(), [&](std::size_t feature) {
    std::vector<float> values(rows);
    for (std::size_t row = 0; row < rows; ++row) values[row] = samples.row(row)[feature];
    std::vector<float> some(std::min(rows, rows_for_quantiles));
    for (std::size_t i = 0; i < some.size(); ++i) some[i] = values[rows == some.size() ? i : random_rank(0, i) % rows];
    bins[feature] = Bins::of_quantiles(std::move(some), std::clamp(rows / samples_per_bin, fewest_bins, most_bins));
    bins[feature].find(values, &codes[feature * rows]);
  });
}

std::vector<TreeNode> grow_boosted_tree(const Model& model, const BinnedSamples& samples,
                                        std::span<const Slopes> slopes, float* logits) {
  return TreeGrower(model, samples, slopes)
      .grow(model.recipe.number("learning-rate").value(), most_leaves(model.size()), logits);
}

std::size_t boosted_tree_bytes(const ModelSize& size) {
  return size.samples * (2 * sizeof(std::uint32_t) + sizeof(Slopes)) +
         boosted_leaves * size.features * most_bins * sizeof(Sums);
}

}  // namespace geo
