#pragma once

#include "geo/math/vote.hpp"

namespace geo::math {

/// Nearest-neighbour regression: neighbours weigh as they would in a vote.
struct EstimateRule {
  VoteRule vote;  ///< without classes
  int quantities = 0;
  const float* values = nullptr;  ///< [sample][quantity]

  /// Stores each quantity's weighted mean over `nearest`, k keys in rising order, in its plane of `means`. `deviations`
  /// may be null.
  GEO_HOST_DEVICE void store(std::size_t pixel, Neighbour* nearest, float* const* means,
                             float* const* deviations) const {
    const float closest = distance_of_sum(sum_of(nearest[0]), vote.metric);
    double total = 0;
    for (int i = 0; i < vote.k; ++i) {
      nearest[i] = neighbour_key(weight_of(vote, nearest[i], closest), sample_of(nearest[i]));
      total += sum_of(nearest[i]);
    }
    for (int quantity = 0; quantity < quantities; ++quantity) {
      const auto value = [&](int i) -> double {
        return values[std::size_t{sample_of(nearest[i])} * quantities + quantity];
      };
      double sum = 0;
      for (int i = 0; i < vote.k; ++i) sum += sum_of(nearest[i]) * value(i);
      const double mean = sum / total;
      means[quantity][pixel] = static_cast<float>(mean);
      if (!deviations) continue;
      double squares = 0;
      for (int i = 0; i < vote.k; ++i) squares += sum_of(nearest[i]) * (value(i) - mean) * (value(i) - mean);
      deviations[quantity][pixel] = static_cast<float>(sqrt(squares / total));
    }
  }
};

}  // namespace geo::math
