// Breiman's random forest: each tree is grown in full on a bootstrap sample, by Gini impurity, trying the square root
// of the number of features at each node. Each quantity gets a forest of its own, which is grown by the squared error.

#include "geo/core/parallel.hpp"
#include "geo/learn/method_list.hpp"
#include "geo/learn/methods/random_forest/forest.hpp"
#include "geo/learn/methods/random_forest/parts.hpp"
#include "geo/learn/methods/random_forest/split_search.hpp"

namespace geo {
namespace {

/// For one pixel to go one level down one tree.
constexpr double seconds_per_step = 3e-9;
/// For one sample to go one level down a growing tree, for each feature that is tried.
constexpr double seconds_per_trial = 6e-9;

/// A tree has at most two nodes for each different sample that it draws, which is about two thirds of them.
constexpr std::size_t node_bytes_per_sample = 11;
/// The lists that a thread keeps while it grows a tree, and that tree as it doubles.
constexpr std::size_t grower_bytes_per_sample = 60;
/// And to search for the splits of a quantity.
constexpr std::size_t level_bytes_per_sample = 48;
/// And for each feature that a node tries.
constexpr std::size_t trial_bytes_per_sample = 3;

class RandomForest final : public Method {
 public:
  RandomForest()
      : Method({.name = "random-forest",
                .options = {&scale_option, &trees_option},
                .quantities = true,
                .deviations = true,
                .probabilities = true}) {}

  /// A forest has no need of scaling, so one kind is enough.
  bool tunes_scale(ScaleKind scale, const Spatial& /*spatial*/) const override { return scale == ScaleKind::standard; }

  void fit(Model& model, Matrix features, const Dataset& samples, const Task& task) const override {
    grow_forest(model, features, samples.targets, task.progress);
  }

  /// Whether every path ends in a class, or in a value.
  bool accepts(const Model& model) const override {
    const auto is_leaf_value = [&](float value) {
      if (!model.quantities.empty()) return std::isfinite(value);
      return value >= 0 && value < static_cast<float>(model.legend.size());
    };
    return has_sound_trees(model, static_cast<int>(forest_trees(model.recipe, model.size())), is_leaf_value);
  }

  std::unique_ptr<cpu::Predictor> make_predictor(const Model& model, SearchKind /*search*/) const override {
    return cpu::make_forest_predictor(model);
  }

  double seconds_per_pixel(const Recipe& recipe, SearchKind /*search*/, const ModelSize& size) const override {
    return seconds_per_step * static_cast<double>(forest_trees(recipe, size)) * std::log2(size.samples + 1);
  }

  double seconds_to_fit(const Recipe& recipe, const ModelSize& size) const override {
    return seconds_per_trial * static_cast<double>(forest_trees(recipe, size)) * std::log2(size.samples + 1) *
           static_cast<double>(size.samples * (features_to_try(size) + 1));
  }

  /// Growing holds the features, their ranks and their distinct values, and a bit for each sample and tree.
  MethodMemory memory(const Recipe& recipe, const ModelSize& size) const override {
    const std::size_t trees = forest_trees(recipe, size);
    const std::size_t histogram =
        most_bins(size.samples) * (std::min(size.classes, most_classes) + 2) * sizeof(std::int32_t);
    const std::size_t per_thread =
        size.samples * (grower_bytes_per_sample + (size.quantities > 0 ? level_bytes_per_sample : 0)) +
        features_to_try(size) * (size.samples * trial_bytes_per_sample + histogram) +
        out_of_bag_rows * size.classes * sizeof(std::uint16_t);
    return {.model = trees * size.samples * node_bytes_per_sample,
            .fitting = 3 * size.matrix_bytes() + trees * size.samples / 8 + thread_count() * per_thread};
  }
};

}  // namespace

const Method& methods::random_forest() {
  static const RandomForest method;
  return method;
}

}  // namespace geo
