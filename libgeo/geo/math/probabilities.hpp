#pragma once

// From a number for each class to probabilities. A tie goes to the first class.

#include "geo/math/decider.hpp"

namespace geo::math {

/// Stores probabilities in proportion to `odds(class)`, a double, and returns the winner's.
template <class Odds>
GEO_INLINE float store_shares(const Decider& decider, std::size_t at, int classes, int winner, Odds odds) {
  double total = 0;
  for (int index = 0; index < classes; ++index) total += odds(index);
  for (int index = 0; decider.probabilities && index < classes; ++index)
    decider.store_probability(at, index, static_cast<float>(odds(index) / total));
  return static_cast<float>(odds(winner) / total);
}

/// Stores a pixel whose classes have these odds. If all are 0, it has no class.
template <class Odds>
GEO_INLINE void store_likeliest(const Decider& decider, std::size_t at, int classes, Odds odds, float distance = 0) {
  Prediction prediction{no_class, 0, distance};
  double best = 0;
  for (int index = 0; index < classes; ++index) {
    const double own = odds(index);
    if (own > best) prediction.winner = static_cast<std::uint16_t>(index);
    best = greater(own, best);
  }
  if (decider.wants_shares() && prediction.winner != no_class)
    prediction.confidence = store_shares(decider, at, classes, prediction.winner, odds);
  decider.store(at, prediction);
}

/// Stores a pixel whose classes have the odds e^`logits[class]`.
template <class Logits>
GEO_INLINE void store_softmax(const Decider& decider, std::size_t at, int classes, const Logits& logits) {
  int winner = 0;
  float best = -HUGE_VALF;
  for (int index = 0; index < classes; ++index) {
    const float own = logits[index];
    winner = own > best ? index : winner;
    best = greater(own, best);
  }
  const auto odds = [&](int index) {
    return index == winner ? 1 : exp_of_negative(static_cast<double>(best) - logits[index]);
  };
  const float confidence = decider.wants_shares() ? store_shares(decider, at, classes, winner, odds) : 0;
  decider.store(at, {static_cast<std::uint16_t>(winner), confidence, 0});
}

/// Stores a pixel's `count` outputs, which are the logits of classes or the estimates of quantities. Those are held
/// within `ranges`, which has the least and the greatest of each.
template <class Outputs>
GEO_INLINE void store_outputs(const Decider& decider, std::size_t at, int count, const Outputs& outputs,
                              const float* ranges) {
  if (!decider.estimates) return store_softmax(decider, at, count, outputs);
  for (int index = 0; index < count; ++index)
    decider.estimates[index][at] = clamped<float>(outputs[index], ranges[2 * index], ranges[2 * index + 1]);
}

}  // namespace geo::math
