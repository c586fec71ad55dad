#pragma once

#include "geo/learn/method.hpp"
#include "geo/learn/methods/common/class_costs.hpp"

namespace geo {

/// What cost_kernel.hpp makes of a `Cost`.
struct CostKernel {
  int (*terms)(int features);
  /// Scores a piece of `cpu::Features`.
  void (*score)(const ClassCosts&, const float* planes, std::size_t first, int count, const math::Decider&);
  bool probabilities;
  bool abstains;
};

/// A method that gives each class a cost: see class_costs.hpp. All that it has left to define is `fit`.
class CostMethod : public Method {
 public:
  /// The kernel settles what `facts` say of probabilities, distances and abstaining.
  CostMethod(About facts, const CostKernel& kernel);

  bool accepts(const Model& model) const final;
  std::unique_ptr<cpu::Predictor> make_predictor(const Model& model, SearchKind search) const final;
  double seconds_per_pixel(const Recipe& recipe, SearchKind search, const ModelSize& size) const final;
  double seconds_to_fit(const Recipe& recipe, const ModelSize& size) const final;
  MethodMemory memory(const Recipe& recipe, const ModelSize& size) const override;

 protected:
  /// Gives the model its array of classes × terms, for `fit` to fill.
  Matrix& add_parameters(Model& model) const;

 private:
  CostKernel kernel_;
};

}  // namespace geo
