#include "geo/image/cpu/patch.hpp"
#include "geo/learn/methods/svm/parts.hpp"
#include "geo/math/probabilities.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/learn/methods/svm/predictor.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

using Floats = Lanes<float, GEO_VECTOR_BYTES>;
using Pixels = Floats::Sliding<Features::piece_pitch>;

void decide_piece(Machines machine, const float* planes, int count, float* values) {
  for (int start = 0; start < count; start += Floats::count) {
    Floats::Vector sum;
    machine.decide<Floats::Vector>(Pixels{planes + start}, &sum);
    for (int lane = 0; lane < std::min(Floats::count, count - start); ++lane) values[start + lane] = sum[lane];
  }
}

void score_by_machines(Machines machines, const float* planes, std::size_t first, int count,
                       const math::Decider& decider) {
  Scratch<float> scratch((machines.classes + pair_count(machines.classes)) * Floats::count);
  auto* logits = reinterpret_cast<Floats::Vector*>(scratch.data());
  Floats::Vector* sums = logits + machines.classes;
  for (int start = 0; start < count; start += Floats::count) {
    machines.decide<Floats::Vector>(Pixels{planes + start}, sums);
    for (int index = 0; index < machines.classes; ++index) logits[index] = machines.logit<Floats::Vector>(sums, index);
    for (int lane = 0; lane < std::min(Floats::count, count - start); ++lane) {
      math::store_softmax(decider, first + start + lane, machines.classes,
                          math::Strided<const float, Floats::count>{&scratch[lane]});
    }
  }
}

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {

HWY_EXPORT(decide_piece);
HWY_EXPORT(score_by_machines);

namespace {

class SvmPredictor final : public Predictor {
 public:
  explicit SvmPredictor(const Model& model) : Predictor(model), blocks_(model) {}

  void score(const Features& features, const math::Decider& decider) const override {
    features.for_each_piece(1, [&](const float* planes, std::size_t first, int count) {
      HWY_DYNAMIC_DISPATCH(score_by_machines)(blocks_.view(), planes, first, count, decider);
    });
  }

 private:
  MachineBlocks blocks_;
};

}  // namespace

std::vector<float> decision_values(const Machines& machine, const Features& features) {
  std::vector<float> values(features.pixels());
  features.for_each_piece(2, [&](const float* planes, std::size_t first, int count) {
    HWY_DYNAMIC_DISPATCH(decide_piece)(machine, planes, count, &values[first]);
  });
  return values;
}

std::unique_ptr<Predictor> make_svm_predictor(const Model& model) { return std::make_unique<SvmPredictor>(model); }

}  // namespace geo::cpu
#endif
