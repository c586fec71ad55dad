#include "geo/learn/methods/boosting/bins.hpp"

#include <bit>
#include <numeric>

namespace geo {

Bins::Bins(std::span<const float> thresholds) : count_(static_cast<int>(thresholds.size()) + 1) {
  std::fill(std::ranges::copy(thresholds, thresholds_.begin()).out, thresholds_.end(), HUGE_VALF);
}

Bins Bins::of_quantiles(std::vector<float> values, std::size_t most) {
  std::ranges::sort(values);
  std::vector<std::size_t> steps;  // where the values rise
  for (std::size_t at = 1; at < values.size(); ++at) {
    if (values[at] > values[at - 1]) steps.push_back(at);
  }
  std::vector<float> thresholds;
  std::size_t last = 0;
  for (const std::size_t at : steps) {
    if (steps.size() >= most && at * most / values.size() == last * most / values.size()) continue;
    const float middle = std::midpoint(values[at - 1], values[at]);
    thresholds.push_back(middle < values[at] ? middle : values[at - 1]);
    last = at;
  }
  return Bins(thresholds);
}

/// A binary search without branches. All values take each step together, so that none waits for its last one.
void Bins::find(std::span<const float> values, std::uint8_t* bins) const {
  std::fill_n(bins, values.size(), 0);
  for (unsigned step = std::bit_floor(count_ - 1U); step > 0; step /= 2) {
    const float* middles = &thresholds_[step - 1];
    for (std::size_t i = 0; i < values.size(); ++i)
      bins[i] += step * static_cast<unsigned>(values[i] > middles[bins[i]]);
  }
}

std::vector<std::vector<float>> thresholds_of(const Model& model) {
  const BoostedTrees view(model, model.array<Buffer<std::uint32_t>>("nodes").data());
  std::vector<std::vector<float>> thresholds(model.scaling.features());
  for (int tree = 0; tree < view.trees; ++tree) {
    for (const TreeNode node : view.nodes_of(tree)) {
      if (node.link != 0) thresholds[view.feature_of(node.link)].push_back(math::bounded(node.threshold));
    }
  }
  for (std::vector<float>& own : thresholds) {
    std::ranges::sort(own);
    own.erase(std::unique(own.begin(), own.end()), own.end());
  }
  return thresholds;
}

}  // namespace geo
