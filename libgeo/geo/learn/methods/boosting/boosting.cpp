// Gradient boosting (Friedman 2001) of the cross-entropy or, for quantities, of the squared error: each round gives
// each class or quantity a small tree, which takes a part of Newton's step.

#include "geo/core/parallel.hpp"
#include "geo/learn/method_list.hpp"
#include "geo/learn/methods/boosting/parts.hpp"
#include "geo/learn/methods/common/quantity_scale.hpp"
#include "geo/learn/methods/common/softmax.hpp"

namespace geo {
namespace {

constexpr std::size_t rows_per_task = 8192;
constexpr std::size_t nodes_per_tree = 2 * boosted_leaves - 1;
static_assert(nodes_per_tree <= BoostedTrees::most_nodes);

constexpr double seconds_per_tree = 7e-10;
constexpr double seconds_to_bin = 6e-9;
/// To grow a tree, for each value of the samples. Searching its histograms takes as long as so many more samples.
constexpr double seconds_per_value = 4e-9;
constexpr double histogram_samples = 8000;

constexpr MethodOption learning_rate_option{.name = "learning-rate",
                                            .kind = MethodOption::Kind::number,
                                            .help = "For boosting: the share of the full step that each tree takes",
                                            .fallback = "0.1",
                                            .minimum = 0.0001,
                                            .maximum = 1,
                                            .tuned_over = "0.1",
                                            .tuning_help = "For boosting: the learning rates to try"};

std::size_t tree_count(const Recipe& recipe, const ModelSize& size) { return recipe.integer("trees") * size.outputs(); }

using Trees = std::vector<std::vector<TreeNode>>;

/// Class by class. The first of each also holds the log of the class's size, at which its logit starts.
Trees boost_classes(const Model& model, const BinnedSamples& samples, std::span<const std::uint16_t> classes,
                    const Progress& progress) {
  const std::size_t rounds = model.recipe.integer("trees");
  Matrix logits(model.legend.size(), static_cast<int>(samples.rows));
  const auto start_of = [&](std::size_t index) { return static_cast<float>(std::log(model.class_sizes[index])); };
  for (std::size_t index = 0; index < logits.rows; ++index)
    std::fill_n(logits.row(index), samples.rows, start_of(index));

  Trees trees(rounds * logits.rows, std::vector<TreeNode>(1));
  for (std::size_t round = 0; round < rounds; ++round) {
    Matrix probabilities = logits;
    parallel_ranges(samples.rows, rows_per_task, [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) softmax(probabilities.row(0) + row, logits.rows, samples.rows);
    });
    parallel_each(logits.rows, [&](std::size_t index) {
      if (index == 0 && logits.rows <= 2) return;  // it would only mirror the other class's tree
      Scratch<Slopes> slopes(samples.rows);
      for (std::size_t row = 0; row < samples.rows; ++row) {
        const float probability = probabilities.row(index)[row];
        slopes[row] = {probability - (classes[row] == index ? 1.0F : 0.0F), probability * (1 - probability)};
      }
      trees[index * rounds + round] = grow_boosted_tree(model, samples, slopes, logits.row(index));
    });
    progress(static_cast<double>(round + 1) / static_cast<double>(rounds));
  }
  for (std::size_t index = 0; index < logits.rows; ++index) {
    for (TreeNode& node : trees[index * rounds]) node.threshold += node.link == 0 ? start_of(index) : 0;
  }
  return trees;
}

/// Quantity by quantity. The first of each also holds the mean.
Trees boost_quantities(const Model& model, const BinnedSamples& samples, const StandardQuantities& measured,
                       const Progress& progress) {
  const std::size_t rounds = model.recipe.integer("trees");
  Matrix estimates = measured.values;
  std::ranges::fill(estimates.values, 0);
  Trees trees(rounds * estimates.rows);
  for (std::size_t round = 0; round < rounds; ++round) {
    parallel_each(estimates.rows, [&](std::size_t quantity) {
      Scratch<Slopes> slopes(samples.rows);
      for (std::size_t row = 0; row < samples.rows; ++row)
        slopes[row] = {estimates.row(quantity)[row] - measured.values.row(quantity)[row], 1};
      std::vector<TreeNode>& tree = trees[quantity * rounds + round];
      tree = grow_boosted_tree(model, samples, slopes, estimates.row(quantity));
      const double start = round == 0 ? measured.means[quantity] : 0;
      for (TreeNode& node : tree) {
        if (node.link == 0) node.threshold = static_cast<float>(start + node.threshold * measured.deviations[quantity]);
      }
    });
    progress(static_cast<double>(round + 1) / static_cast<double>(rounds));
  }
  return trees;
}

class Boosting final : public Method {
 public:
  Boosting()
      : Method({.name = "boosting",
                .options = {&scale_option, &trees_option, &learning_rate_option},
                .quantities = true,
                .probabilities = true}) {}

  bool tunes_scale(ScaleKind scale, const Spatial& /*spatial*/) const override { return scale == ScaleKind::standard; }

  void check_size(const Recipe& recipe, const ModelSize& size) const override {
    if (tree_count(recipe, size) * (nodes_per_tree + 1) > most_tree_nodes)
      throw InputError("boosting would take more than 8 GB for {} {}; give fewer {}", size.outputs(),
                       size.quantities > 0 ? "quantities" : "classes", option("trees"));
  }

  void fit(Model& model, Matrix features, const Dataset& samples, const Task& task) const override {
    const BinnedSamples binned(std::exchange(features, {}));
    const Quantities* measured = samples.quantities();
    if (measured) keep_ranges(model, *measured);
    const Trees trees = measured ? boost_quantities(model, binned, StandardQuantities(*measured), task.progress)
                                 : boost_classes(model, binned, samples.classes().indices, task.progress);
    std::vector<TreeNode> nodes(trees.size() + 1);
    for (std::size_t index = 0; index < trees.size(); ++index) {
      nodes[index].link = nodes.size();
      nodes.insert(nodes.end(), trees[index].begin(), trees[index].end());
    }
    nodes[trees.size()].link = nodes.size();
    auto& words = model.arrays["nodes"].emplace<Buffer<std::uint32_t>>(2 * nodes.size());
    std::ranges::copy(nodes, reinterpret_cast<TreeNode*>(words.data()));
  }

  bool accepts(const Model& model) const override {
    if (!has_sound_ranges(model)) return false;
    const auto count = static_cast<int>(tree_count(model.recipe, model.size()));
    if (!has_sound_trees(model, count, [](float value) { return std::isfinite(value); })) return false;
    const BoostedTrees view(model, model.array<Buffer<std::uint32_t>>("nodes").data());
    for (int tree = 0; tree < count; ++tree) {
      if (view.nodes_of(tree).size() > BoostedTrees::most_nodes) return false;
    }
    return std::ranges::all_of(thresholds_of(model),
                               [](const auto& own) { return own.size() <= BoostedTrees::most_thresholds; });
  }

  std::unique_ptr<cpu::Predictor> make_predictor(const Model& model, SearchKind /*search*/) const override {
    return cpu::make_boosting_predictor(model);
  }

  double seconds_per_pixel(const Recipe& recipe, SearchKind /*search*/, const ModelSize& size) const override {
    return seconds_per_tree * static_cast<double>(tree_count(recipe, size)) + seconds_to_bin * size.features;
  }

  double seconds_to_fit(const Recipe& recipe, const ModelSize& size) const override {
    const auto samples = static_cast<double>(size.samples);
    return seconds_per_value * static_cast<double>(tree_count(recipe, size)) * (size.features + 6) *
           (samples + std::min(histogram_samples, 2 * samples));
  }

  /// Fitting holds the features and then their bins, and a logit and a probability for each sample and class.
  MethodMemory memory(const Recipe& recipe, const ModelSize& size) const override {
    const std::size_t nodes = tree_count(recipe, size) * (nodes_per_tree + 1) * sizeof(TreeNode);
    const std::size_t threads = thread_count();
    return {.model = nodes,
            .fitting = size.matrix_bytes() * 5 / 4 + 2 * size.samples * size.outputs() * sizeof(float) + 3 * nodes +
                       threads * (boosted_tree_bytes(size) + size.samples * sizeof(Slopes)),
            .predictor = nodes + size.features * sizeof(Bins) +
                         threads * size.outputs() * cpu::Features::piece_pixels * sizeof(float)};
  }
};

}  // namespace

const Method& methods::boosting() {
  static const Boosting method;
  return method;
}

}  // namespace geo
