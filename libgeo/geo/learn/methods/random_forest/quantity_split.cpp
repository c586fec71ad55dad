#include "geo/learn/methods/random_forest/quantity_split.hpp"

#include <algorithm>

#include "geo/core/radix_sort.hpp"

namespace geo {
namespace {

/// Ranks are counted if they span no more than this for each sample, and are else sorted.
constexpr std::size_t most_ranks_per_sample = 6;
constexpr std::size_t fewest_for_radix_sort = 64;

}  // namespace

void QuantitySplitSearch::count_levels(const NodeSamples& node, std::span<const std::int32_t> ranks,
                                       std::span<const double> residuals, std::int32_t lowest, std::int32_t highest) {
  levels_.assign(highest - lowest + 1, {});
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    Level& level = levels_[ranks[i] - lowest];
    level = {level.residual + residuals[i], level.copies + node.copies[i], ranks[i]};
  }
  // Whether a level is empty is as good as random, so this does without a branch.
  std::size_t kept = 0;
  for (const Level level : levels_) {
    levels_[kept] = level;
    kept += level.copies > 0 ? 1 : 0;
  }
  levels_.resize(kept);
}

void QuantitySplitSearch::sort_levels(const NodeSamples& node, std::span<const std::int32_t> ranks,
                                      std::span<const double> residuals) {
  entries_.resize(ranks.size());
  for (std::size_t i = 0; i < ranks.size(); ++i) entries_[i] = static_cast<std::uint64_t>(ranks[i]) << 32 | i;
  if (entries_.size() < fewest_for_radix_sort) {
    std::ranges::sort(entries_);
  } else {
    sorting_.resize(entries_.size());
    radix_sort(entries_, sorting_, 32);
  }
  levels_.clear();
  for (const std::uint64_t entry : entries_) {
    const auto sample = static_cast<std::uint32_t>(entry);
    if (levels_.empty() || levels_.back().rank != ranks[sample]) levels_.push_back({.rank = ranks[sample]});
    levels_.back().residual += residuals[sample];
    levels_.back().copies += node.copies[sample];
  }
}

Split QuantitySplitSearch::find(const NodeSamples& node, std::span<const double> residuals) {
  const double all = node.totals[0];
  Split best{.gain = -1};
  for (std::size_t trial = 0; trial < node.tried; ++trial) {
    const std::span ranks(node.ranks[trial].data(), residuals.size());
    const auto [lowest, highest] = std::ranges::minmax(ranks);
    if (static_cast<std::size_t>(highest - lowest) <= most_ranks_per_sample * ranks.size()) {
      count_levels(node, ranks, residuals, lowest, highest);
    } else {
      sort_levels(node, ranks, residuals);
    }
    // The residuals add up to 0, so those above a split are the negative of those below it.
    double residual = 0;
    double below = 0;
    for (std::size_t i = 0; i + 1 < levels_.size(); ++i) {
      residual += levels_[i].residual;
      below += levels_[i].copies;
      const double gain = residual * residual * all / (below * (all - below));
      if (gain > best.gain) best = {static_cast<int>(trial), levels_[i].rank, levels_[i + 1].rank, gain};
    }
  }
  return best;
}

}  // namespace geo
