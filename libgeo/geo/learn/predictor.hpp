#pragma once

#include <vector>

#include "geo/core/matrix.hpp"
#include "geo/math/decider.hpp"

namespace geo {

/// What a model says of some pixels.
struct Scores {
  std::vector<std::uint16_t> best;  ///< each pixel's class, as an index into the legend, or `math::no_class`
  Matrix probabilities;             ///< classes × pixels, if they were asked for

  Scores(std::size_t pixels, std::size_t probability_classes)
      : best(pixels), probabilities(probability_classes, static_cast<int>(pixels)) {
    probabilities.values.assign(probabilities.values.size(), 0);
  }
};

/// A model, ready on one device: features in, scores out. The model must outlive it.
class Predictor {
 public:
  virtual ~Predictor() = default;

  /// `features` are scaled, pixels × features. Several threads may call this at once.
  virtual Scores predict(const Matrix& features, bool with_probabilities) const = 0;
};

/// Keeps the best class's index, and rejects nothing. `probabilities` may be null.
inline math::Decider index_decider(std::uint16_t* best, float* const* probabilities) {
  return {.map = best, .map_bytes = sizeof *best, .unclassified = math::no_class, .probabilities = probabilities};
}

}  // namespace geo
