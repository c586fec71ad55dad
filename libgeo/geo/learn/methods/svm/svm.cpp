#include <mutex>
#include <numeric>

#include "geo/core/parallel.hpp"
#include "geo/core/random.hpp"
#include "geo/learn/method_list.hpp"
#include "geo/learn/methods/svm/parts.hpp"

namespace geo {
namespace {

/// Each pair of them has a machine.
constexpr std::size_t most_classes = 128;
/// A draw keeps so many samples of each class, if there is room.
constexpr std::size_t fewest_of_class = 50;

/// To compare a pixel with a support vector, for each feature or class. The kernel's exponential costs as much as 8.
constexpr double seconds_per_term = 8e-11;
constexpr int exponential_terms = 8;

constexpr MethodOption cost_option{.name = "cost",
                                   .kind = MethodOption::Kind::number,
                                   .help = "For svm: the penalty C for a sample on the wrong side of the margin",
                                   .fallback = "1",
                                   .minimum = 0.0001,
                                   .maximum = 1e6,
                                   .tuned_over = "1,10",
                                   .tuning_help = "For svm: the costs to try"};
constexpr std::string_view automatic[] = {"auto"};
constexpr MethodOption gamma_option{
    .name = "gamma",
    .kind = MethodOption::Kind::number,
    .help = "For svm: the kernel is exp(-gamma × squared distance); auto is 1 over the sum of the features' variances",
    .fallback = "auto",
    .choices = automatic,
    .minimum = 1e-15,
    .maximum = 1e6,
    .tuned_over = "auto",
    .tuning_help = "For svm: the values of gamma to try"};
constexpr MethodOption samples_option{.name = "svm-samples",
                                      .kind = MethodOption::Kind::integer,
                                      .help = "For svm, whose time grows with their square: at most this many samples",
                                      .fallback = "20000",
                                      .minimum = most_classes,
                                      .maximum = 1e6};

using Rows = std::vector<std::uint32_t>;

/// Each class's rows, of a random draw in which no class is lost.
std::vector<Rows> draw(const Model& model, std::span<const std::uint16_t> classes) {
  const std::size_t most = std::min<std::size_t>(model.recipe.integer("svm-samples"), classes.size());
  const std::size_t reserved = std::min(fewest_of_class, most / model.legend.size());
  Rows order(classes.size());
  std::iota(order.begin(), order.end(), 0);
  // The samples may have been drawn by the seed itself.
  const std::uint64_t seed = random_rank(model.recipe.seed, 1);
  std::ranges::sort(order, {}, [&](std::size_t row) { return random_rank(seed, row); });
  std::size_t spare = most;
  for (const std::size_t size : model.class_sizes) spare -= std::min(size, reserved);
  std::vector<Rows> drawn(model.legend.size());
  for (const std::size_t row : order) {
    Rows& rows = drawn[classes[row]];
    if (rows.size() >= reserved && spare == 0) continue;
    spare -= rows.size() >= reserved ? 1 : 0;
    rows.push_back(row);
  }
  return drawn;
}

float automatic_gamma(const Matrix& samples) {
  std::vector<double> sums(samples.columns);
  double squares = 0;
  for (std::size_t row = 0; row < samples.rows; ++row) {
    for (int i = 0; i < samples.columns; ++i) {
      const double value = static_cast<double>(samples.row(row)[i]) - samples.row(0)[i];
      sums[i] += value;
      squares += value * value;
    }
  }
  const auto count = static_cast<double>(samples.rows);
  for (const double sum : sums) squares -= sum * sum / count;
  return squares > 0 ? math::bounded(count / squares) : 1;
}

/// By `pair_index`.
std::vector<PairSolution> solve_pairs(const Matrix& samples, const std::vector<Rows>& drawn, double cost, float gamma,
                                      const Progress& progress) {
  std::vector<std::pair<const Rows*, const Rows*>> pairs;
  std::vector<double> work;
  for (std::size_t second = 0; second < drawn.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      pairs.emplace_back(&drawn[first], &drawn[second]);
      work.push_back(static_cast<double>(drawn[first].size() * drawn[second].size()));
    }
  }
  const double all_work = std::reduce(work.begin(), work.end());
  double done = 0;
  std::mutex mutex;
  std::vector<PairSolution> solutions(pairs.size());
  parallel_each(pairs.size(), [&](std::size_t pair) {
    const auto [first, second] = pairs[pair];
    Rows both = *first;
    both.insert(both.end(), second->begin(), second->end());
    double reached = 0;
    solutions[pair] = solve_pair(select_rows(samples, both), first->size(), cost, gamma, [&](double share) {
      if (share <= reached) return;
      const std::scoped_lock lock(mutex);
      done += (share - std::exchange(reached, share)) * work[pair];
      progress(std::min(done / all_work, 1.0));
    });
  });
  return solutions;
}

/// Gives the model the samples that have a weight in any pair.
void keep_support_vectors(Model& model, const Matrix& samples, const std::vector<Rows>& drawn,
                          const std::vector<PairSolution>& solutions) {
  const int classes = static_cast<int>(drawn.size());
  auto& vectors = model.arrays["vectors"].emplace<Matrix>(0, samples.columns);
  auto& weights = model.arrays["weights"].emplace<Matrix>(0, classes - 1);
  auto& owners = model.arrays["classes"].emplace<Buffer<std::uint16_t>>();
  for (int own = 0; own < classes; ++own) {
    for (std::size_t place = 0; const std::size_t row : drawn[own]) {
      std::vector<float> against;
      for (int other = 0; other < classes; ++other) {
        if (other < own) against.push_back(solutions[pair_index(other, own)].weights[drawn[other].size() + place]);
        if (other > own) against.push_back(solutions[pair_index(own, other)].weights[place]);
      }
      ++place;
      if (std::ranges::count(against, 0) == classes - 1) continue;
      vectors.values.insert(vectors.values.end(), samples.row(row), samples.row(row + 1));
      weights.values.insert(weights.values.end(), against.begin(), against.end());
      owners.push_back(own);
    }
  }
  vectors.rows = weights.rows = owners.size();
  auto& offsets = model.arrays["offsets"].emplace<Matrix>(1, static_cast<int>(solutions.size()));
  std::ranges::transform(solutions, offsets.row(0), &PairSolution::offset);
}

std::size_t drawn_count(const Recipe& recipe, const ModelSize& size) {
  return std::min<std::size_t>(size.samples, recipe.integer("svm-samples"));
}

class SupportVectorMachine final : public Method {
 public:
  SupportVectorMachine()
      : Method({.name = "svm",
                .options = {&scale_option, &cost_option, &gamma_option, &samples_option},
                .probabilities = true}) {}

  bool tunes_scale(ScaleKind scale, const Spatial& /*spatial*/) const override { return scale == ScaleKind::standard; }

  void check_size(const Recipe& /*recipe*/, const ModelSize& size) const override {
    if (size.classes > most_classes)
      throw InputError("svm takes at most {} classes, and the labels have {}", most_classes, size.classes);
  }

  void fit(Model& model, Matrix features, const Dataset& samples, const Task& task) const override {
    if (const std::size_t count = drawn_count(model.recipe, model.size()); count < features.rows) {
      task.warnings.add("the SVM learns from {} of the {}, drawn at random; {} changes that",
                        with_commas(static_cast<double>(count)), counted(features.rows, "sample"),
                        option("svm-samples"));
    }
    const std::optional<double> given = model.recipe.number("gamma");
    const float gamma = given ? static_cast<float>(*given) : automatic_gamma(features);
    model.arrays["gamma"].emplace<Matrix>(1, 1).values[0] = gamma;
    const std::vector<Rows> drawn = draw(model, samples.classes().indices);
    const auto solutions = solve_pairs(features, drawn, model.recipe.number("cost").value(), gamma, task.progress);
    if (!std::ranges::all_of(solutions, &PairSolution::converged))
      task.warnings.add("the SVM stopped short of its best weights; give a smaller {}", option("cost"));
    keep_support_vectors(model, features, drawn, solutions);
  }

  bool accepts(const Model& model) const override {
    const std::size_t classes = model.legend.size();
    const auto* owners = model.find<Buffer<std::uint16_t>>("classes");
    return owners && classes <= most_classes && std::ranges::is_sorted(*owners) &&
           (owners->empty() || owners->back() < classes) &&
           model.has_matrix("vectors", owners->size(), model.scaling.features()) &&
           model.has_matrix("weights", owners->size(), classes - 1) &&
           model.has_matrix("offsets", 1, pair_count(static_cast<int>(classes))) && model.has_matrix("gamma", 1, 1) &&
           model.array<Matrix>("gamma").values[0] >= 0;
  }

  std::unique_ptr<cpu::Predictor> make_predictor(const Model& model, SearchKind /*search*/) const override {
    return cpu::make_svm_predictor(model);
  }

  /// Where classes overlap, most samples are support vectors.
  double seconds_per_pixel(const Recipe& recipe, SearchKind /*search*/, const ModelSize& size) const override {
    return seconds_per_term *
           static_cast<double>(drawn_count(recipe, size) * (size.features + exponential_terms + size.classes));
  }

  double seconds_to_fit(const Recipe& recipe, const ModelSize& size) const override {
    return seconds_per_pixel(recipe, {}, size) * static_cast<double>(drawn_count(recipe, size)) *
           (2 + std::sqrt(recipe.number("cost").value()));
  }

  /// While a pair is solved, each of its samples has a copy of its features and some ten doubles.
  MethodMemory memory(const Recipe& recipe, const ModelSize& size) const override {
    const std::size_t count = drawn_count(recipe, size) + size.classes * block_vectors;
    const std::size_t model = count * (size.features + size.classes) * sizeof(float);
    return {.model = model,
            .fitting = size.matrix_bytes() + size.samples * sizeof(std::size_t) + 3 * model +
                       thread_count() * count * (size.features * sizeof(float) + 10 * sizeof(double)),
            .predictor = 3 * model};
  }
};

}  // namespace

const Method& methods::svm() {
  static const SupportVectorMachine method;
  return method;
}

}  // namespace geo
