#include <numeric>

#include "geo/learn/method_list.hpp"
#include "geo/learn/methods/spectral_angle/cost.hpp"
#include "geo/learn/statistics.hpp"

#define GEO_COST SpectralAngleCost
#include "geo/learn/methods/common/cost_kernel.hpp"

namespace geo {
namespace {

class SpectralAngle final : public CostMethod {
 public:
  SpectralAngle() : CostMethod({.name = "spectral-angle", .physical = true}, cpu::cost_kernel) {}

  /// Scaling would move the origin, from which angles are measured.
  ScaleKind scale_for(ScaleKind /*wanted*/) const override { return ScaleKind::none; }
  bool tunes_scale(ScaleKind /*scale*/, const Spatial& /*spatial*/) const override { return true; }

  void fit(Model& model, Matrix features, const Dataset& samples, const Task& task) const override {
    const ClassStatistics statistics(features, samples.classes().indices);
    if (statistics.features() == 1) throw InputError("with one band, spectral-angle cannot tell classes apart");
    Matrix& parameters = add_parameters(model);
    for (int index = 0; index < statistics.classes(); ++index) {
      const std::vector<double>& mean = statistics.mean(index);
      const double length = std::sqrt(std::inner_product(mean.begin(), mean.end(), mean.begin(), 0.0));
      if (length == 0)
        task.warnings.add("class {} has a mean of 0 in every band, and so no angle", model.legend[index].label());
      std::ranges::transform(mean, parameters.row(index),
                             [&](double value) { return length > 0 ? static_cast<float>(value / length) : 0; });
    }
  }
};

}  // namespace

const Method& methods::spectral_angle() {
  static const SpectralAngle method;
  return method;
}

}  // namespace geo
