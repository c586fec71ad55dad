#include "geo/learn/cpu_features.hpp"

#include "geo/image/cpu/patch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geo/learn/cpu_features.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geo::cpu::HWY_NAMESPACE {

constexpr int piece = 512;
constexpr int piece_pitch = piece + 16;  // so that the features of a pixel fall into different cache sets

using Floats = Lanes<float, GEO_VECTOR_BYTES>;

/// `math::bounded`, up to the end of the last vector.
HWY_INLINE void bound(float* values, int count) {
  const Floats::Vector limit = Floats::Vector{} + math::largest_feature;
  for (int i = 0; i < count; i += Floats::count)
    Floats::store(math::clamped(Floats::load(values + i), -limit, limit), values + i);
}

void apply_rule(math::FeatureRule rule, const Plane& plane, std::size_t first, int count, float* __restrict to) {
  plane.visit([=]<class T>(const T* __restrict stored) {
    if (sizeof(T) <= 2 && rule.gain == 1 && rule.bias == 0) {  // the same without the doubles
      for (int i = 0; i < count; ++i) to[i] = (static_cast<float>(stored[first + i]) - rule.centre) * rule.factor;
      return bound(to, count);
    }
    for (int i = 0; i < count; ++i) to[i] = rule(stored[first + i]);
  });
}

/// Feature i of the n-th pixel goes to `planes[i × pitch + n]`.
void make_features(const Scaling& scaling, const Tile& tile, std::size_t first, int count, float* planes,
                   std::size_t pitch) {
  const std::size_t rules = scaling.rules.size();
  if (scaling.axes.empty()) {
    for (std::size_t i = 0; i < rules; ++i)
      apply_rule(scaling.rules[i], tile.bands[scaling.rules[i].band], first, count, planes + i * pitch);
    return;
  }
  Buffer<float> values(pitch);
  for (std::size_t i = 0; i < rules; ++i) {
    apply_rule(scaling.rules[i], tile.bands[scaling.rules[i].band], first, count, values.data());
    for (int axis = 0; axis < scaling.features(); ++axis) {
      float* __restrict sums = planes + axis * pitch;
      const float weight = scaling.axes[axis * rules + i];
      if (i == 0) std::fill_n(sums, count, 0);
      for (int n = 0; n < count; ++n) sums[n] += weight * values[n];
      if (i + 1 == rules) bound(sums, count);
    }
  }
}

template <CostMethod M>
HWY_NOINLINE void predict_piece(const PredictionJob& job, const float* planes, std::size_t first, int count,
                                float* all_costs) {
  const ClassCosts costs = costs_of<M>(*job.model, job.model->parameters.data());
  const math::Decider decider = job.decider;
  for (int start = 0; start < count; start += Floats::count) {
    Floats::Vector least = Floats::Vector{} + HUGE_VALF;
    Floats::Vector winner{};
    for (int index = 0; index < costs.classes; ++index) {
      const auto cost = M::template cost<Floats::Vector>(costs.of(index), Floats::Sliding<piece_pitch>{planes + start},
                                                         costs.features);
      Floats::store(cost, all_costs + index * Floats::count);
      winner = cost < least ? Floats::Vector{} + static_cast<float>(index) : winner;
      least = math::lesser(cost, least);
    }
    for (int lane = 0; lane < std::min(Floats::count, count - start); ++lane) {
      store_prediction<M>(decider, first + start + lane, costs,
                          math::Strided<const float, piece_pitch>{planes + start + lane},
                          static_cast<int>(winner[lane]), least[lane],
                          [&](int index) { return all_costs[index * Floats::count + lane]; });
    }
  }
}

void predict_by_costs(const PredictionJob& job, std::size_t first, int count) {
  std::vector<float> planes(static_cast<std::size_t>(job.scaling->features()) * piece_pitch);
  Buffer<float> costs(job.model->legend.size() * Floats::count);
  for (std::size_t start = first; start < first + count; start += piece) {
    const int size = static_cast<int>(std::min<std::size_t>(piece, first + count - start));
    if (!std::memchr(&job.tile->valid[start], 1, size)) continue;
    make_features(*job.scaling, *job.tile, start, size, planes.data(), piece_pitch);
    with_method(job.model->recipe, [&]<class M>(M) {
      if constexpr (CostMethod<M>) predict_piece<M>(job, planes.data(), start, size, costs.data());
    });
  }
}

}  // namespace geo::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geo::cpu {

HWY_EXPORT(make_features);
HWY_EXPORT(predict_by_costs);

void make_feature_rows(const Scaling& scaling, const Tile& tile, std::size_t first, int count, float* rows) {
  constexpr int pitch = 528;
  const int features = scaling.features();
  Buffer<float> planes(static_cast<std::size_t>(features) * pitch);
  for (int start = 0; start < count; start += pitch) {
    const int size = std::min(pitch, count - start);
    HWY_DYNAMIC_DISPATCH(make_features)(scaling, tile, first + start, size, planes.data(), pitch);
    for (int n = 0; n < size; ++n) {
      for (int i = 0; i < features; ++i) *rows++ = planes[i * pitch + n];
    }
  }
}

void predict_by_costs(const PredictionJob& job, std::size_t first, int count) {
  HWY_DYNAMIC_DISPATCH(predict_by_costs)(job, first, count);
}

}  // namespace geo::cpu
#endif
