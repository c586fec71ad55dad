#include "geo/learn/methods/spectral_angle/spectral_angle.hpp"

#include <numeric>

#include "geo/core/error.hpp"
#include "geo/learn/statistics.hpp"

namespace geo {

void SpectralAngle::fit(Model& model, Warnings& warnings) {
  const ClassStatistics statistics(model.samples, model.classes);
  if (statistics.features() == 1) warnings.add("with one band, spectral-angle cannot tell classes apart");
  for (int index = 0; index < statistics.classes(); ++index) {
    const std::vector<double>& mean = statistics.mean(index);
    const double length = std::sqrt(std::inner_product(mean.begin(), mean.end(), mean.begin(), 0.0));
    if (length == 0)
      warnings.add("class {} has a mean of 0 in every band, and so no angle", model.legend[index].label());
    for (const double value : mean) model.parameters.push_back(length > 0 ? static_cast<float>(value / length) : 0);
  }
}

}  // namespace geo
