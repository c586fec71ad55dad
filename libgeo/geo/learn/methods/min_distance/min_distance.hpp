#pragma once

#include "geo/learn/method.hpp"
#include "geo/learn/statistics.hpp"

namespace geo {

/// The nearest class mean. A class's parameters are that mean.
struct MinDistance {
  static constexpr Method about{.name = "min-distance"};

  static int terms(int features) { return features; }

  template <class F, class Pixel>
  static GEO_INLINE F cost(const float* mean, const Pixel& pixel, int features) {
    F sum{};
    for (int i = 0; i < features; ++i) sum += (pixel[i] - mean[i]) * (pixel[i] - mean[i]);
    return sum;
  }

  template <class Pixel>
  static GEO_INLINE float distance(const float* /*mean*/, const Pixel& /*pixel*/, int /*features*/, float cost) {
    return sqrtf(cost);
  }

  static void fit(Model& model, Warnings& /*warnings*/) {
    const ClassStatistics statistics(model.samples, model.classes);
    for (int index = 0; index < statistics.classes(); ++index) {
      for (const double mean : statistics.mean(index)) model.parameters.push_back(static_cast<float>(mean));
    }
  }
};

}  // namespace geo
