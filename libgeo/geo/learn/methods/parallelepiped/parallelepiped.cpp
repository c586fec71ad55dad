#include "geo/learn/method_list.hpp"
#include "geo/learn/methods/parallelepiped/cost.hpp"
#include "geo/learn/statistics.hpp"

#define GEO_COST ParallelepipedCost
#include "geo/learn/methods/common/cost_kernel.hpp"

namespace geo {
namespace {

class Parallelepiped final : public CostMethod {
 public:
  Parallelepiped() : CostMethod({"parallelepiped"}, cpu::cost_kernel) {}

  void fit(Model& model, Matrix features, const Dataset& samples, const Task& /*task*/) const override {
    const ClassStatistics statistics(features, samples.classes().indices);
    Matrix& parameters = add_parameters(model);
    for (int index = 0; index < statistics.classes(); ++index) {
      float* lows = std::ranges::copy(statistics.mean(index), parameters.row(index)).out;
      float* highs = std::fill_n(lows, features.columns, HUGE_VALF);
      std::fill_n(highs, features.columns, -HUGE_VALF);
      for (const std::uint32_t row : statistics.rows(index)) {
        for (int i = 0; i < features.columns; ++i) {
          lows[i] = std::min(lows[i], features.row(row)[i]);
          highs[i] = std::max(highs[i], features.row(row)[i]);
        }
      }
    }
  }
};

}  // namespace

const Method& methods::parallelepiped() {
  static const Parallelepiped method;
  return method;
}

}  // namespace geo
