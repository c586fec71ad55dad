// Defines `cost_kernel`, the CPU kernel of the `Cost` that the including file names as GEO_COST. Highway includes this
// file again for each instruction set, so it has no include guard.

#include "geo/image/cpu/patch.hpp"
#include "geo/learn/methods/common/cost_method.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/learn/methods/common/cost_kernel.hpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

using Floats = Lanes<float, GEO_VECTOR_BYTES>;

/// `costs` and `decider` are copies, to stay in registers.
static void score_by_costs(ClassCosts costs, const float* planes, std::size_t first, int count, math::Decider decider) {
  Scratch<float> scratch(static_cast<std::size_t>(costs.classes) * Floats::count);
  float* all_costs = scratch.data();
  constexpr int pitch = Features::piece_pitch;
  for (int start = 0; start < count; start += Floats::count) {
    Floats::Vector least = Floats::Vector{} + HUGE_VALF;
    Floats::Vector winner{};
    for (int index = 0; index < costs.classes; ++index) {
      const auto cost =
          GEO_COST::cost<Floats::Vector>(costs.of(index), Floats::Sliding<pitch>{planes + start}, costs.features);
      Floats::store(cost, all_costs + index * Floats::count);
      winner = cost < least ? Floats::Vector{} + static_cast<float>(index) : winner;
      least = math::lesser(cost, least);
    }
    for (int lane = 0; lane < std::min(Floats::count, count - start); ++lane) {
      store_prediction<GEO_COST>(decider, first + start + lane, costs,
                                 math::Strided<const float, pitch>{planes + start + lane},
                                 static_cast<int>(winner[lane]), least[lane],
                                 [&](int index) { return all_costs[index * Floats::count + lane]; });
    }
  }
}

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {

HWY_EXPORT(score_by_costs);

static constexpr CostKernel cost_kernel{
    GEO_COST::terms,
    [](const ClassCosts& costs, const float* planes, std::size_t first, int count, const math::Decider& decider) {
      HWY_DYNAMIC_DISPATCH(score_by_costs)(costs, planes, first, count, decider);
    },
    GEO_COST::probabilities, GEO_COST::abstains};

}  // namespace geo::cpu
#endif
