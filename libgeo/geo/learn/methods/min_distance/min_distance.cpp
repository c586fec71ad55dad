#include "geo/learn/method_list.hpp"
#include "geo/learn/methods/min_distance/cost.hpp"
#include "geo/learn/statistics.hpp"

#define GEO_COST MinDistanceCost
#include "geo/learn/methods/common/cost_kernel.hpp"

namespace geo {
namespace {

class MinDistance final : public CostMethod {
 public:
  MinDistance() : CostMethod({"min-distance"}, cpu::cost_kernel) {}

  void fit(Model& model, Matrix features, const Dataset& samples, const Task& /*task*/) const override {
    const ClassStatistics statistics(features, samples.classes().indices);
    Matrix& parameters = add_parameters(model);
    for (int index = 0; index < statistics.classes(); ++index)
      std::ranges::copy(statistics.mean(index), parameters.row(index));
  }
};

}  // namespace

const Method& methods::min_distance() {
  static const MinDistance method;
  return method;
}

}  // namespace geo
