#include "geo/learn/methods/random_forest/forest.hpp"

#include <atomic>
#include <mutex>
#include <numeric>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/radix_sort.hpp"
#include "geo/core/random.hpp"
#include "geo/learn/methods/random_forest/parts.hpp"
#include "geo/math/median.hpp"

namespace geo {
namespace {

constexpr std::size_t most_nodes = 1U << 30;
constexpr std::uint32_t nodes_between_releases = 1U << 22;

struct GrownTree {
  Buffer<ForestNode> nodes;
  std::vector<bool> in_bag;
  std::vector<double> importances;
};

/// A feature as the rank of each sample's value, which sorts in fewer passes than a float.
struct RankedFeature {
  std::vector<float> values;  // the distinct ones, in rising order
  std::vector<std::uint32_t> ranks;

  RankedFeature() = default;
  RankedFeature(const Matrix& samples, std::size_t feature) : ranks(samples.rows) {
    std::vector<std::uint64_t> entries(samples.rows);
    std::vector<std::uint64_t> scratch(samples.rows);
    for (std::size_t row = 0; row < samples.rows; ++row)
      entries[row] = std::uint64_t{math::to_key(samples.row(row)[feature])} << 32 | row;
    radix_sort(entries, scratch, 32);
    for (const std::uint64_t entry : entries) {
      const auto value = math::from_key<float>(entry >> 32);
      if (values.empty() || value != values.back()) values.push_back(value);
      ranks[static_cast<std::uint32_t>(entry)] = values.size() - 1;
    }
  }

  float between(std::uint32_t low, std::uint32_t high) const {
    const float middle = (values[low] + values[high]) / 2;
    return middle < values[high] ? middle : values[low];
  }
};

class TreeGrower {
 public:
  TreeGrower(const Model& model, std::span<const std::uint16_t> classes, const std::vector<RankedFeature>& ranked,
             std::uint64_t seed)
      : ranked_(ranked),
        count_(classes.size()),
        seed_(seed),
        feature_bits_(ForestView(model, nullptr).feature_bits),
        features_(ranked.size()),
        totals_(model.legend.size()),
        left_(model.legend.size()) {
    std::iota(features_.begin(), features_.end(), 0);
    std::vector<std::uint16_t> copies(count_);
    for (std::size_t i = 0; i < count_; ++i) ++copies[random() % count_];
    for (std::uint32_t row = 0; row < count_; ++row) {
      if (copies[row] > 0) drawn_.push_back({row, classes[row], copies[row]});
    }
    entries_.resize(drawn_.size());
    scratch_.resize(drawn_.size());
    tree_ = {Buffer<ForestNode>(1), {copies.begin(), copies.end()}, std::vector<double>(features_.size())};
  }

  GrownTree grow() {
    std::vector<std::pair<std::size_t, std::span<Drawn>>> waiting{{0, drawn_}};
    while (!waiting.empty()) {
      throw_if_cancelled();
      const auto [node, samples] = waiting.back();
      waiting.pop_back();
      const std::optional<Split> split = best_split(samples);
      if (!split) {
        tree_.nodes[node] = {static_cast<float>(std::ranges::max_element(totals_) - totals_.begin()), 0};
        continue;
      }
      const std::size_t child = tree_.nodes.size();
      if (child + 1 >= std::uint64_t{1} << (32 - feature_bits_))
        throw InputError("with so many features a tree has too many nodes; give a smaller --max-samples");
      tree_.nodes.resize(child + 2);
      tree_.nodes[node] = {ranked_[split->feature].between(split->low, split->high),
                           static_cast<std::uint32_t>(child << feature_bits_ | split->feature)};
      tree_.importances[split->feature] += split->gain;
      const std::size_t below = divide(samples, *split);
      waiting.emplace_back(child + 1, samples.subspan(below));
      waiting.emplace_back(child, samples.first(below));
    }
    return std::move(tree_);
  }

 private:
  struct Drawn {
    std::uint32_t row;
    std::uint16_t index;
    std::uint16_t copies;
  };

  struct Split {
    int feature;
    std::uint32_t low;  // the ranks on either side
    std::uint32_t high;
    double gain;
  };

  std::uint64_t random() { return random_rank(seed_, draws_++); }
  const std::uint32_t* column(int feature) const { return ranked_[feature].ranks.data(); }

  /// Moves the samples below the split to the front, without a branch, and counts them.
  std::size_t divide(std::span<Drawn> samples, const Split& split) const {
    std::size_t below = 0;
    for (Drawn& sample : samples) {
      const bool goes_left = column(split.feature)[sample.row] <= split.low;
      std::swap(sample, samples[below]);
      below += goes_left ? 1 : 0;
    }
    return below;
  }

  /// None if the samples are of one class, or alike in every feature. A constant feature does not count as tried.
  std::optional<Split> best_split(std::span<const Drawn> samples) {
    std::ranges::fill(totals_, 0);
    for (const Drawn& sample : samples) totals_[sample.index] += sample.copies;
    if (std::ranges::count(totals_, 0) + 1 == std::ssize(totals_)) return std::nullopt;
    std::optional<Split> best;
    int to_try = static_cast<int>(std::sqrt(features_.size()));
    for (std::size_t i = 0; i < features_.size() && to_try > 0; ++i) {
      std::swap(features_[i], features_[i + random() % (features_.size() - i)]);
      to_try -= try_feature(samples, features_[i], best) ? 1 : 0;
    }
    return best;
  }

  /// Gini impurity falls by the rise of Σ count² / size over the two sides.
  bool try_feature(std::span<const Drawn> samples, int feature, std::optional<Split>& best) {
    const std::span<std::uint64_t> entries(entries_.data(), samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i)
      entries[i] = std::uint64_t{column(feature)[samples[i].row]} << 32 | std::uint64_t{samples[i].index} << 16 |
                   samples[i].copies;
    radix_sort(entries, scratch_, 32);
    if (entries.front() >> 32 == entries.back() >> 32) return false;

    std::ranges::fill(left_, 0);
    const std::int64_t size = std::reduce(totals_.begin(), totals_.end());
    std::int64_t right_squares = std::inner_product(totals_.begin(), totals_.end(), totals_.begin(), std::int64_t{0});
    const double before = static_cast<double>(right_squares) / static_cast<double>(size);
    std::int64_t left_squares = 0;
    std::int64_t left_size = 0;
    for (std::size_t i = 0; i + 1 < entries.size(); ++i) {
      const auto index = static_cast<std::uint16_t>(entries[i] >> 16);
      const std::int64_t copies = static_cast<std::uint16_t>(entries[i]);
      left_squares += copies * (2 * left_[index] + copies);
      right_squares -= copies * (2 * (totals_[index] - left_[index]) - copies);
      left_[index] += copies;
      left_size += copies;
      const auto low = static_cast<std::uint32_t>(entries[i] >> 32);
      const auto high = static_cast<std::uint32_t>(entries[i + 1] >> 32);
      if (low == high) continue;
      const double gain = static_cast<double>(left_squares) / static_cast<double>(left_size) +
                          static_cast<double>(right_squares) / static_cast<double>(size - left_size) - before;
      if (!best || gain > best->gain) best = {feature, low, high, gain};
    }
    return true;
  }

  const std::vector<RankedFeature>& ranked_;
  std::size_t count_;
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  int feature_bits_;
  std::vector<int> features_;
  std::vector<std::int64_t> totals_;  // of each class in the node
  std::vector<std::int64_t> left_;
  std::vector<Drawn> drawn_;
  std::vector<std::uint64_t> entries_;
  std::vector<std::uint64_t> scratch_;
  GrownTree tree_;
};

std::optional<double> out_of_bag_accuracy(const ForestView& forest, const Matrix& samples,
                                          std::span<const std::uint16_t> classes, const std::vector<GrownTree>& trees) {
  std::atomic<std::size_t> tested = 0;
  std::atomic<std::size_t> right = 0;
  parallel_ranges(samples.rows, out_of_bag_rows, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint16_t> votes((end - begin) * forest.classes);
    for (int index = 0; index < forest.trees; ++index) {
      for (std::size_t row = begin; row < end; ++row) {
        if (!trees[index].in_bag[row])
          ++votes[(row - begin) * forest.classes + forest.vote(forest.tree(index), samples.row(row))];
      }
    }
    for (std::size_t row = begin; row < end; ++row) {
      const std::span own(&votes[(row - begin) * forest.classes], forest.classes);
      const auto winner = std::ranges::max_element(own);
      tested += *winner > 0 ? 1 : 0;
      right += *winner > 0 && winner - own.begin() == classes[row] ? 1 : 0;
    }
  });
  if (tested == 0) return std::nullopt;
  return static_cast<double>(right) / static_cast<double>(tested);
}

}  // namespace

void grow_forest(Model& model, const Matrix& samples, std::span<const std::uint16_t> classes,
                 const Progress& progress) {
  std::vector<RankedFeature> ranked(samples.columns);
  parallel_each(samples.columns, [&](std::size_t feature) { ranked[feature] = {samples, feature}; });
  std::vector<GrownTree> trees(model.recipe.integer("trees"));
  std::mutex mutex;
  double grown = 0;
  parallel_each(trees.size(), [&](std::size_t index) {
    trees[index] = TreeGrower(model, classes, ranked, random_rank(model.recipe.seed, index)).grow();
    const std::scoped_lock lock(mutex);
    progress(++grown / static_cast<double>(trees.size()));
  });

  std::size_t count = trees.size() + 1;
  for (const GrownTree& tree : trees) count += tree.nodes.size();
  if (count > most_nodes)
    throw InputError("the forest would take more than 8 GB; give fewer --trees or a smaller --max-samples");
  auto& words = model.arrays["nodes"].emplace<Buffer<std::uint32_t>>(2 * count);
  auto* nodes = reinterpret_cast<ForestNode*>(words.data());
  nodes[0] = {0, static_cast<std::uint32_t>(trees.size() + 1)};
  model.importances.assign(samples.columns, 0);
  std::uint32_t released = 0;
  for (std::size_t index = 0; index < trees.size(); ++index) {
    // The trees that have been copied go back to the system now and then, or the forest would be there twice.
    if (nodes[index].link - released > nodes_between_releases) {
      release_spare_memory();
      released = nodes[index].link;
    }
    const Buffer<ForestNode> own = std::move(trees[index].nodes);
    std::ranges::copy(own, nodes + nodes[index].link);
    nodes[index + 1] = {0, static_cast<std::uint32_t>(nodes[index].link + own.size())};
    const std::vector<double>& gains = trees[index].importances;
    const double total = std::accumulate(gains.begin(), gains.end(), 0.0) * static_cast<double>(trees.size());
    for (int i = 0; i < samples.columns && total > 0; ++i) model.importances[i] += gains[i] / total;
  }
  model.out_of_bag = out_of_bag_accuracy({model, words.data()}, samples, classes, trees);
}

}  // namespace geo
