#include "geo/learn/methods/common/cost_method.hpp"

#include "geo/learn/statistics.hpp"
#include "geo/search/choice.hpp"

namespace geo {
namespace {

constexpr int pieces_per_task = 16;

class CostPredictor final : public cpu::Predictor {
 public:
  CostPredictor(const Model& model, const CostKernel& kernel) : Predictor(model), kernel_(kernel) {}

  void score(const cpu::Features& features, const math::Decider& decider) const override {
    const ClassCosts costs(model(), model().array<Matrix>("parameters").row(0));
    features.for_each_piece(pieces_per_task, [&](const float* planes, std::size_t first, int count) {
      kernel_.score(costs, planes, first, count, decider);
    });
  }

 private:
  CostKernel kernel_;
};

Method::About with_outputs_of(const CostKernel& kernel, Method::About facts) {
  facts.probabilities = kernel.probabilities;
  facts.distance = true;
  facts.abstains = kernel.abstains;
  return facts;
}

}  // namespace

CostMethod::CostMethod(About facts, const CostKernel& kernel)
    : Method(with_outputs_of(kernel, std::move(facts))), kernel_(kernel) {}

Matrix& CostMethod::add_parameters(Model& model) const {
  return model.arrays["parameters"].emplace<Matrix>(model.legend.size(), kernel_.terms(model.scaling.features()));
}

bool CostMethod::accepts(const Model& model) const {
  const auto* parameters = model.find<Matrix>("parameters");
  return parameters && parameters->rows == model.legend.size() &&
         parameters->columns == kernel_.terms(model.scaling.features()) &&
         std::ranges::all_of(parameters->values, [](float value) { return std::isfinite(value); });
}

std::unique_ptr<cpu::Predictor> CostMethod::make_predictor(const Model& model, SearchKind /*search*/) const {
  return std::make_unique<CostPredictor>(model, kernel_);
}

MethodMemory CostMethod::memory(const Recipe& /*recipe*/, const ModelSize& size) const {
  return {.model = size.classes * kernel_.terms(size.features) * sizeof(float),
          .fitting = size.matrix_bytes() + ClassStatistics::bytes_for(size.samples, size.features, size.classes)};
}

double CostMethod::seconds_per_pixel(const Recipe& /*recipe*/, SearchKind /*search*/, const ModelSize& size) const {
  return seconds_per_term * kernel_.terms(size.features) * static_cast<double>(size.classes);
}

double CostMethod::seconds_to_fit(const Recipe& /*recipe*/, const ModelSize& size) const {
  constexpr double seconds_to_sum_term = 2e-9;
  return seconds_to_sum_term * kernel_.terms(size.features) * static_cast<double>(size.samples);
}

}  // namespace geo
