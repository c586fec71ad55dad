#include "geo/learn/methods/gaussian/gaussian.hpp"

#include <boost/math/special_functions/gamma.hpp>
#include <numeric>

#include "geo/core/error.hpp"
#include "geo/core/text.hpp"
#include "geo/learn/statistics.hpp"

namespace geo {
namespace {

constexpr std::size_t samples_per_feature = 10;
constexpr double most_parameters = 1 << 28;

ClassStatistics statistics_of(const Model& model) {
  if (static_cast<double>(Gaussian::terms(model.samples.columns)) * static_cast<double>(model.legend.size()) >
      most_parameters) {
    throw InputError("{} features and {} classes are too many for {}; use --scale lda or fewer --bands",
                     model.samples.columns, model.legend.size(), model.recipe.method);
  }
  return {model.samples, model.classes};
}

void add_class(Model& model, const ClassStatistics& statistics, int index, const Whitening& whitening) {
  const double share = static_cast<double>(model.class_sizes[index]) / static_cast<double>(model.samples.rows);
  const double log_prior = model.recipe.priors == Priors::samples ? std::log(share) : 0;
  model.parameters.push_back(static_cast<float>(whitening.log_determinant - 2 * log_prior));
  const double* row = whitening.triangle.data();
  for (int length = 1; length <= statistics.features(); row += length++) {
    model.parameters.push_back(
        static_cast<float>(-std::inner_product(row, row + length, statistics.mean(index).begin(), 0.0)));
    std::copy_n(row, length, std::back_inserter(model.parameters));
  }
}

void warn_of_small_classes(const Model& model, Warnings& warnings) {
  std::vector<std::string> small;
  const std::size_t enough = samples_per_feature * model.samples.columns;
  for (std::size_t index = 0; index < model.legend.size(); ++index) {
    if (model.class_sizes[index] < enough) small.push_back(model.legend[index].label());
  }
  if (small.empty()) return;
  warnings.add("{} fewer than {} samples, ten a feature, and so uncertain statistics: {:.300}",
               counted(small.size(), "class has", "classes have"), enough, join(small));
}

}  // namespace

void Mahalanobis::fit(Model& model, Warnings& warnings) {
  const ClassStatistics statistics = statistics_of(model);
  Whitening pooled = whiten(statistics.pooled_scatter(), static_cast<double>(model.samples.rows) - statistics.classes(),
                            statistics.features());
  pooled.log_determinant = 0;
  for (int index = 0; index < statistics.classes(); ++index) add_class(model, statistics, index, pooled);
  if (pooled.regularised)
    warnings.add("the pooled covariance is singular, and was regularised; are two bands the same?");
  warn_of_small_classes(model, warnings);
}

void MaxLikelihood::fit(Model& model, Warnings& warnings) {
  const ClassStatistics statistics = statistics_of(model);
  std::vector<std::string> singular;
  for (int index = 0; index < statistics.classes(); ++index) {
    const Whitening own =
        whiten(statistics.scatter(index), static_cast<double>(model.class_sizes[index]) - 1, statistics.features());
    add_class(model, statistics, index, own);
    if (own.regularised) singular.push_back(model.legend[index].label());
  }
  if (!singular.empty()) {
    warnings.add("{} a singular covariance, which was regularised: {:.300}",
                 counted(singular.size(), "class has", "classes have"), join(singular));
  }
  warn_of_small_classes(model, warnings);
}

double chi_square_distance(double share, int features) {
  if (share <= 0) return HUGE_VAL;
  return std::sqrt(2 * boost::math::gamma_q_inv(features / 2.0, share));
}

}  // namespace geo
