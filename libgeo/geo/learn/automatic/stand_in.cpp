// What `auto` is until the samples are known: a method of which jobs can ask what it gives and what it takes.

#include "geo/learn/cpu/predictor.hpp"
#include "geo/learn/method_list.hpp"
#include "geo/learn/methods.hpp"

namespace geo {
namespace {

class StandIn final : public Method {
 public:
  StandIn() : Method({.name = auto_word, .quantities = true, .probabilities = true}) {}

  /// No model has this method: `fit_model` chooses another first.
  void fit(Model& /*model*/, Matrix /*features*/, const Dataset& /*samples*/, const Task& /*task*/) const override {
    throw std::logic_error("no method has been chosen");
  }
  bool accepts(const Model& /*model*/) const override { return false; }
  std::unique_ptr<cpu::Predictor> make_predictor(const Model& /*model*/, SearchKind /*search*/) const override {
    throw std::logic_error("no method has been chosen");
  }

  double seconds_per_pixel(const Recipe& /*recipe*/, SearchKind search, const ModelSize& size) const override {
    return methods::mlp().seconds_per_pixel(usual_recipe(size), search, size);
  }
  double seconds_to_fit(const Recipe& /*recipe*/, const ModelSize& size) const override {
    return methods::mlp().seconds_to_fit(usual_recipe(size), size);
  }
  MethodMemory memory(const Recipe& /*recipe*/, const ModelSize& size) const override {
    return methods::mlp().memory(usual_recipe(size), size);
  }

 private:
  static Recipe usual_recipe(const ModelSize& size) { return methods::mlp().complete({"mlp"}, size); }
};

}  // namespace

const Method& automatic_method() {
  static const StandIn method;
  return method;
}

}  // namespace geo
