#include <numeric>

#include "geo/core/text.hpp"
#include "geo/learn/method_list.hpp"
#include "geo/learn/methods/gaussian/cost.hpp"
#include "geo/learn/statistics.hpp"

#define GEO_COST GaussianCost
#include "geo/learn/methods/common/cost_kernel.hpp"

namespace geo {
namespace {

constexpr std::size_t samples_per_feature = 10;
constexpr double most_parameters = 1 << 28;

constexpr std::string_view priors[] = {"equal", "samples"};
constexpr MethodOption priors_option{
    .name = "priors",
    .help = "For max-likelihood and mahalanobis: classes are equally likely, or as in the samples",
    .fallback = "equal",
    .choices = priors,
    .tuned_over = "equal,samples",
    .tuning_help = "The priors to try"};

void warn_of_small_classes(const Model& model, Warnings& warnings) {
  std::vector<std::string> small;
  const std::size_t enough = samples_per_feature * model.scaling.features();
  for (std::size_t index = 0; index < model.legend.size(); ++index) {
    if (model.class_sizes[index] < enough) small.push_back(model.legend[index].label());
  }
  if (small.empty()) return;
  warnings.add("{} fewer than {} samples, ten a feature, and so uncertain statistics: {:.300}",
               counted(small.size(), "class has", "classes have"), enough, join(small));
}

/// Fills the class's row of the parameters.
void store_class(const Model& model, const ClassStatistics& statistics, int index, const Whitening& whitening,
                 float* own) {
  const double share = static_cast<double>(model.class_sizes[index]) / static_cast<double>(model.sample_count());
  const double log_prior = model.recipe.options.at("priors") == "samples" ? std::log(share) : 0;
  *own++ = static_cast<float>(whitening.log_determinant - 2 * log_prior);
  const double* row = whitening.triangle.data();
  for (int length = 1; length <= statistics.features(); row += length++) {
    *own++ = static_cast<float>(-std::inner_product(row, row + length, statistics.mean(index).begin(), 0.0));
    own = std::copy_n(row, length, own);
  }
}

/// All classes share the pooled covariance.
void fit_pooled(const Model& model, const ClassStatistics& statistics, Matrix& parameters, Warnings& warnings) {
  Whitening pooled = whiten(statistics.pooled_scatter(),
                            static_cast<double>(model.sample_count()) - statistics.classes(), statistics.features());
  pooled.log_determinant = 0;
  for (int index = 0; index < statistics.classes(); ++index)
    store_class(model, statistics, index, pooled, parameters.row(index));
  if (pooled.regularised)
    warnings.add("the pooled covariance is singular, and was regularised; are two bands the same?");
}

void fit_each(const Model& model, const ClassStatistics& statistics, Matrix& parameters, Warnings& warnings) {
  std::vector<std::string> singular;
  for (int index = 0; index < statistics.classes(); ++index) {
    const Whitening whitening =
        whiten(statistics.scatter(index), static_cast<double>(model.class_sizes[index]) - 1, statistics.features());
    store_class(model, statistics, index, whitening, parameters.row(index));
    if (whitening.regularised) singular.push_back(model.legend[index].label());
  }
  if (singular.empty()) return;
  warnings.add("{} a singular covariance, which was regularised: {:.300}",
               counted(singular.size(), "class has", "classes have"), join(singular));
}

class Gaussian final : public CostMethod {
 public:
  Gaussian(const std::string& name, decltype(&fit_each) fit_classes)
      : CostMethod({.name = name, .options = {&scale_option, &priors_option}, .chi_square = true}, cpu::cost_kernel),
        fit_classes_(fit_classes) {}

  ScaleKind scale_for(ScaleKind wanted) const override {
    return wanted == ScaleKind::none ? ScaleKind::standard : wanted;
  }

  void check_size(const Recipe& /*recipe*/, const ModelSize& size) const override {
    if (GaussianCost::terms(size.features) * static_cast<double>(size.classes) > most_parameters) {
      throw InputError("{} features and {} classes are too many for {}; use {} or fewer {}", size.features,
                       size.classes, about.name, option("scale", "lda"), option("bands"));
    }
  }

  void fit(Model& model, Matrix features, const Dataset& samples, const Task& task) const override {
    fit_classes_(model, ClassStatistics(features, samples.classes().indices), add_parameters(model), task.warnings);
    warn_of_small_classes(model, task.warnings);
  }

  MethodMemory memory(const Recipe& recipe, const ModelSize& size) const override {
    MethodMemory bytes = CostMethod::memory(recipe, size);
    bytes.fitting += covariance_bytes(size.features);
    return bytes;
  }

 private:
  decltype(&fit_each) fit_classes_;
};

}  // namespace

const Method& methods::mahalanobis() {
  static const Gaussian method("mahalanobis", fit_pooled);
  return method;
}

const Method& methods::max_likelihood() {
  static const Gaussian method("max-likelihood", fit_each);
  return method;
}

}  // namespace geo
