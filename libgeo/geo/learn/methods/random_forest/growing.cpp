#include "geo/learn/methods/random_forest/forest.hpp"

#include <atomic>
#include <mutex>
#include <numeric>

#include "geo/core/error.hpp"
#include "geo/core/parallel.hpp"
#include "geo/core/random.hpp"
#include "geo/learn/methods/random_forest/parts.hpp"
#include "geo/learn/methods/random_forest/tree_grower.hpp"

namespace geo {
namespace {

constexpr std::uint32_t nodes_between_releases = 1U << 22;

std::vector<TreeTargets> targets_of_trees(const Targets& targets) {
  if (const auto* classes = std::get_if<Classes>(&targets)) return {{classes->indices}};
  const Matrix& measured = std::get<Quantities>(targets).values;
  std::vector<TreeTargets> all(measured.columns);
  for (std::size_t row = 0; row < measured.rows; ++row) {
    for (int quantity = 0; quantity < measured.columns; ++quantity)
      all[quantity].values.push_back(measured.row(row)[quantity]);
  }
  return all;
}

std::optional<double> out_of_bag_accuracy(const ForestView& forest, const Matrix& samples,
                                          std::span<const std::uint16_t> classes, const std::vector<GrownTree>& trees) {
  std::atomic<std::size_t> tested = 0;
  std::atomic<std::size_t> right = 0;
  parallel_ranges(samples.rows, out_of_bag_rows, [&](std::size_t begin, std::size_t end) {
    const auto votes = cpu::out_of_bag_votes(forest, trees, samples, begin, static_cast<int>(end - begin));
    std::size_t own_tested = 0;
    std::size_t own_right = 0;
    for (std::size_t row = begin; row < end; ++row) {
      const std::span own(&votes[(row - begin) * forest.classes], forest.classes);
      const auto winner = std::ranges::max_element(own);
      own_tested += *winner > 0 ? 1 : 0;
      own_right += *winner > 0 && winner - own.begin() == classes[row] ? 1 : 0;
    }
    tested += own_tested;
    right += own_right;
  });
  if (tested == 0) return std::nullopt;
  return static_cast<double>(right) / static_cast<double>(tested);
}

}  // namespace

void grow_forest(Model& model, const Matrix& samples, const Targets& targets, const Progress& progress) {
  const RankedSamples ranked(samples);
  const std::vector<TreeTargets> of_each_forest = targets_of_trees(targets);
  const std::size_t trees_each = model.recipe.integer("trees");
  std::vector<GrownTree> trees(trees_each * of_each_forest.size());
  std::mutex mutex;
  double grown = 0;
  parallel_each(trees.size(), [&](std::size_t index) {
    trees[index] = grow_tree(model, ranked, of_each_forest[index / trees_each],
                             random_rank(model.recipe.seed, index % trees_each));
    const std::scoped_lock lock(mutex);
    progress(++grown / static_cast<double>(trees.size()));
  });

  std::size_t count = trees.size() + 1;
  for (const GrownTree& tree : trees) count += tree.nodes.size();
  if (count > most_tree_nodes)
    throw InputError("the forest would take more than 8 GB; give fewer {} or a smaller {}", option("trees"),
                     option("max-samples"));
  auto& words = model.arrays["nodes"].emplace<Buffer<std::uint32_t>>(2 * count);
  auto* nodes = reinterpret_cast<TreeNode*>(words.data());
  nodes[0] = {0, static_cast<std::uint32_t>(trees.size() + 1)};
  model.importances.assign(samples.columns, 0);
  std::uint32_t released = 0;
  for (std::size_t index = 0; index < trees.size(); ++index) {
    // The trees that have been copied go back to the system now and then, or the forest would be there twice.
    if (nodes[index].link - released > nodes_between_releases) {
      release_spare_memory();
      released = nodes[index].link;
    }
    const Buffer<TreeNode> own = std::move(trees[index].nodes);
    std::ranges::copy(own, nodes + nodes[index].link);
    nodes[index + 1] = {0, static_cast<std::uint32_t>(nodes[index].link + own.size())};
    const std::vector<double>& gains = trees[index].importances;
    const double total = std::accumulate(gains.begin(), gains.end(), 0.0) * static_cast<double>(trees.size());
    for (int i = 0; i < samples.columns && total > 0; ++i) model.importances[i] += gains[i] / total;
  }
  if (const auto* classes = std::get_if<Classes>(&targets))
    model.out_of_bag = out_of_bag_accuracy({model, words.data()}, samples, classes->indices, trees);
}

}  // namespace geo
