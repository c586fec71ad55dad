#pragma once

#include <algorithm>
#include <vector>

#include "geo/core/matrix.hpp"
#include "geo/math/decider.hpp"
#include "geo/samples/size.hpp"

namespace geo {

/// What a model says of some pixels.
struct Scores {
  /// Each pixel's class, as an index into the legend, or `math::no_class`. Empty if the model has quantities.
  std::vector<std::uint16_t> best;
  /// A row for each quantity or, if probabilities were asked for, for each class; and a column for each pixel.
  Matrix values;

  Scores() = default;
  Scores(const ModelSize& model, std::size_t pixels, bool with_probabilities)
      : best(model.quantities > 0 ? 0 : pixels),
        values(with_probabilities ? model.outputs() : model.quantities, static_cast<int>(pixels)) {
    std::ranges::fill(values.values, 0);
  }
};

/// A model, ready on one device: features in, scores out. The model must outlive it.
class Predictor {
 public:
  virtual ~Predictor() = default;

  /// `features` are scaled, pixels × features. Several threads may call this at once.
  virtual Scores predict(const Matrix& features, bool with_probabilities) const = 0;
};

/// Fills the like of `Scores`, and rejects nothing. `rows` are those of its values, and may be null.
inline math::Decider scores_decider(const ModelSize& model, std::uint16_t* best, float* const* rows) {
  if (model.quantities > 0) return {.estimates = rows};
  return {.map = best, .map_bytes = sizeof *best, .unclassified = math::no_class, .probabilities = rows};
}

}  // namespace geo
