#pragma once

// Between the methods' predictors and the decider: the mean of joined methods' probabilities, and balancing.

#include "geo/learn/model.hpp"
#include "geo/math/probabilities.hpp"

namespace geo {

/// Whether the model's probabilities are more than those of one method as they are.
bool is_blended(const Recipe& recipe);

/// The models whose predictors give the probabilities: its members, or else itself.
std::vector<const Model*> parts_of(const Model& model);

/// What each class's probability is multiplied by.
std::vector<double> balancing_weights(const Recipe& recipe, std::span<const std::size_t> class_sizes);

/// What blending takes on either device.
std::size_t blend_bytes_per_pixel(const Recipe& recipe, std::size_t classes);

/// The parts' scores of a tile, in host or device memory.
struct Blend {
  const double* weights;
  int parts;
  int classes;
  std::size_t pixels;
  float* planes;  ///< each part's probabilities, zeroed beforehand; then the distances, and the classes that go unused

  std::size_t plane_count() const { return static_cast<std::size_t>(parts) * classes + 2; }
  GEO_INLINE float* plane(int index) const { return planes + index * pixels; }
  GEO_INLINE float* distances() const { return plane(parts * classes); }

  /// Where each plane starts.
  std::vector<float*> starts() const {
    std::vector<float*> all(plane_count());
    for (std::size_t index = 0; index < all.size(); ++index) all[index] = plane(static_cast<int>(index));
    return all;
  }

  /// For the predictor of one part. `own_starts` is that predictor's copy of `starts()`.
  math::Decider part_decider(int part, float* const* own_starts, const math::Decider& last) const {
    return {.map = plane(parts * classes + 1),
            .distance = last.wants_distance() ? distances() : nullptr,
            .probabilities = own_starts + part * classes};
  }

  GEO_INLINE void store(const math::Decider& decider, std::size_t at) const {
    const auto odds = [&](int index) {
      double sum = 0;
      for (int part = 0; part < parts; ++part) sum += plane(part * classes + index)[at];
      return sum * weights[index];
    };
    math::store_likeliest(decider, at, classes, odds, distances()[at]);
  }
};

}  // namespace geo
