#pragma once

#include "geo/learn/methods/min_distance/min_distance.hpp"

namespace geo {

/// The nearest mean among the classes whose boxes hold the pixel. A class's parameters are its mean, its least value
/// of each feature, and its greatest.
struct Parallelepiped : MinDistance {
  static constexpr Method about{.name = "parallelepiped", .abstains = true};

  static int terms(int features) { return 3 * features; }

  template <class F, class Pixel>
  static GEO_INLINE F cost(const float* own, const Pixel& pixel, int features) {
    F excess{};
    for (int i = 0; i < features; ++i)
      excess = math::greater(excess, math::greater<F>(own[features + i] - pixel[i], pixel[i] - own[2 * features + i]));
    return MinDistance::cost<F>(own, pixel, features) + (excess > 0 ? F{} + HUGE_VALF : F{});
  }

  static void fit(Model& model, Warnings& /*warnings*/) {
    const ClassStatistics statistics(model.samples, model.classes);
    const int features = statistics.features();
    model.parameters.resize(static_cast<std::size_t>(statistics.classes()) * terms(features));
    for (int index = 0; index < statistics.classes(); ++index) {
      float* own = &model.parameters[static_cast<std::size_t>(index) * terms(features)];
      for (int i = 0; i < features; ++i) {
        float low = HUGE_VALF;
        float high = -HUGE_VALF;
        for (const std::uint32_t row : statistics.rows(index)) {
          low = std::min(low, model.samples.row(row)[i]);
          high = std::max(high, model.samples.row(row)[i]);
        }
        own[i] = static_cast<float>(statistics.mean(index)[i]);
        own[features + i] = low;
        own[2 * features + i] = high;
      }
    }
  }
};

}  // namespace geo
