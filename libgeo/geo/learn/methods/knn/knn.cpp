#include "geo/learn/methods/knn/knn.hpp"

#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/learn/blend.hpp"
#include "geo/learn/method.hpp"
#include "geo/learn/method_list.hpp"
#include "geo/search/choice.hpp"
#include "geo/search/cpu_search.hpp"

namespace geo {
namespace {

constexpr double seconds_to_index_value = 1e-7;

constexpr MethodOption k_option{.name = "k",
                                .kind = MethodOption::Kind::integer,
                                .help = "How many neighbours vote; by default fewer if the samples are few",
                                .fallback = "15",
                                .minimum = 1,
                                .maximum = limits::neighbours,
                                .tuned_over = "1,3,5,9,15,21,31,51",
                                .tuning_help = "The values of k to try",
                                .fallback_varies = true};
constexpr MethodOption metric_option{.name = "metric",
                                     .help = "The distance between spectra",
                                     .fallback = "manhattan",
                                     .choices = enum_names<math::Metric>,
                                     .tuned_over = "manhattan,euclidean",
                                     .tuning_help = "The metrics to try"};
constexpr MethodOption weights_option{.name = "weights",
                                      .help = "A neighbour's vote counts 1/distance, or 1",
                                      .fallback = "distance",
                                      .choices = enum_names<math::Weights>,
                                      .tuned_over = "distance,uniform",
                                      .tuning_help = "The weightings to try"};

/// As a blend chooses it: a tie goes to the first class.
std::uint16_t balanced_winner(const math::VoteRule& rule, math::Neighbour* nearest,
                              const std::vector<double>& weights) {
  std::pair<double, int> best;  // the odds, and the index negated
  math::vote(rule, nearest, [&](int own, float share) { best = std::max(best, {share * weights[own], -own}); });
  return -best.second;
}

class NeighbourPredictor final : public cpu::Predictor {
 public:
  NeighbourPredictor(const Model& model, SearchKind kind)
      : Predictor(model),
        search_(cpu::make_search(model.array<Matrix>("samples"), search_spec(model.recipe, kind))),
        rule_(vote_rule(model.recipe, model.array<Buffer<std::uint16_t>>("classes").data())) {}

  void score(const cpu::Features& features, const math::Decider& decider) const override {
    const Matrix rows = features.rows();
    const auto store = [&](std::size_t pixel, math::Neighbour* nearest) { decider.store_vote(pixel, rule_, nearest); };
    if (decider.wants_shares() || decider.wants_distance()) return search_->find(rows, features.valid(), store);
    search_->find_winners(rows, features.valid(), rule_, store);
  }

 private:
  std::unique_ptr<cpu::Search> search_;
  math::VoteRule rule_;
};

class NeighbourEstimator final : public cpu::Predictor {
 public:
  NeighbourEstimator(const Model& model, SearchKind kind)
      : Predictor(model),
        search_(cpu::make_search(model.array<Matrix>("samples"), search_spec(model.recipe, kind))),
        rule_(estimate_rule(model, model.array<Matrix>("values").row(0))) {}

  void score(const cpu::Features& features, const math::Decider& decider) const override {
    search_->find(features.rows(), features.valid(), [&](std::size_t pixel, math::Neighbour* nearest) {
      rule_.store(pixel, nearest, decider.estimates, decider.deviations);
    });
  }

 private:
  std::unique_ptr<cpu::Search> search_;
  math::EstimateRule rule_;
};

class NearestNeighbours final : public Method {
 public:
  NearestNeighbours()
      : Method({.name = "knn",
                .options = {&k_option, &metric_option, &scale_option, &weights_option},
                .quantities = true,
                .deviations = true,
                .probabilities = true,
                .distance = true,
                .searches = true}) {}

  /// With more neighbours than half a class has samples, the large classes would outvote the small ones everywhere.
  std::string fallback(const MethodOption& option, const ModelSize& size) const override {
    if (&option != &k_option) return Method::fallback(option, size);
    const auto usual = static_cast<std::size_t>(std::stoi(std::string(k_option.fallback)));
    return std::to_string(
        std::clamp<std::size_t>(size.samples / (2 * std::max<std::size_t>(size.classes, 1)), 1, usual));
  }

  std::size_t fewest_samples(const Recipe& recipe) const override { return recipe.integer("k"); }

  void fit(Model& model, Matrix features, const Dataset& samples, const Task& /*task*/) const override {
    model.arrays["samples"] = std::move(features);
    if (const Quantities* quantities = samples.quantities()) {
      model.arrays["values"] = quantities->values;
    } else {
      const std::vector<std::uint16_t>& classes = samples.classes().indices;
      model.arrays["classes"] = Buffer<std::uint16_t>(classes.begin(), classes.end());
    }
  }

  bool accepts(const Model& model) const override {
    const auto* samples = model.find<Matrix>("samples");
    if (!samples || !model.has_matrix("samples", samples->rows, model.scaling.features()) ||
        samples->rows < fewest_samples(model.recipe) || samples->rows > limits::samples)
      return false;
    if (!model.quantities.empty()) return model.has_matrix("values", samples->rows, model.quantities.size());
    const auto* classes = model.find<Buffer<std::uint16_t>>("classes");
    return classes && classes->size() == samples->rows && std::ranges::max(*classes) < model.legend.size();
  }

  std::unique_ptr<cpu::Predictor> make_predictor(const Model& model, SearchKind search) const override {
    if (!model.quantities.empty()) return std::make_unique<NeighbourEstimator>(model, search);
    return std::make_unique<NeighbourPredictor>(model, search);
  }

  double seconds_per_pixel(const Recipe& recipe, SearchKind search, const ModelSize& size) const override {
    return search_seconds(search_spec(recipe, search), size.samples, size.features);
  }

  /// With the building of the search.
  double seconds_to_fit(const Recipe& /*recipe*/, const ModelSize& size) const override {
    return seconds_to_index_value * static_cast<double>(size.samples) * size.features;
  }

  /// The scaled samples are the model. A pixel takes a row of features, and a key to sort by.
  MethodMemory memory(const Recipe& /*recipe*/, const ModelSize& size) const override {
    return {.model = size.matrix_bytes() + size.samples * sizeof(std::uint16_t),
            .predictor = search_bytes(size.samples, size.features),
            .per_pixel = size.features * sizeof(float) + sizeof(std::uint64_t)};
  }

  /// Recipes that differ only in k, weights and balance share one search at their largest k.
  Recipe shared_work(Recipe recipe) const override {
    recipe.options.erase("k");
    recipe.options.erase("weights");
    return Method::shared_work(recipe);
  }

  void test(const Dataset& training, const Dataset& held_out, std::span<const Recipe> recipes,
            const SearchChoice& search, const Tested& tested, const Progress& progress) const override {
    if (training.quantities()) return Method::test(training, held_out, recipes, search, tested, progress);
    const Recipe widest = std::ranges::max(recipes, {}, [](const Recipe& recipe) { return recipe.integer("k"); });
    const SearchSpec spec = search_spec(widest, search.kind);
    const Scaling scaling =
        fit_scaling(training.features, training.classes().indices, widest.choice<ScaleKind>("scale"));
    const Matrix samples = scaling.apply(training.features);
    const auto nearest = search.backend->make_search(samples, spec)->neighbours(scaling.apply(held_out.features));
    const std::vector<std::size_t> class_sizes = training.classes().sizes();
    parallel_each(recipes.size(), [&](std::size_t index) {
      const math::VoteRule rule = vote_rule(recipes[index], training.classes().indices.data());
      const bool is_balanced = is_blended(recipes[index]);
      const std::vector<double> weights = balancing_weights(recipes[index], class_sizes);
      Scores scores(training.size(), held_out.features.rows, false);
      std::vector<std::uint16_t>& best = scores.best;
      math::Neighbour keys[limits::neighbours];
      for (std::size_t row = 0; row < best.size(); ++row) {
        std::copy_n(&nearest[row * spec.k], rule.k, keys);
        best[row] = is_balanced ? balanced_winner(rule, keys, weights)
                                : math::vote(rule, &keys[0], [](std::uint32_t, float) {}).winner;
      }
      tested(index, scores);
    });
  }

  std::optional<Matrix> estimate_without_groups(const Model& model, std::span<const int> groups,
                                                const SearchChoice& search, const Progress& progress) const override {
    return estimate_from_other_groups(model, groups, search, progress);
  }
};

}  // namespace

const Method& methods::knn() {
  static const NearestNeighbours method;
  return method;
}

}  // namespace geo
