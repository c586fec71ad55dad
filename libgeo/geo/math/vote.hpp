#pragma once

#include "geo/math/neighbour.hpp"

namespace geo::math {

enum class Weights : std::uint8_t { distance, uniform };

/// The class index of a pixel that belongs to no class.
inline constexpr std::uint16_t no_class = 0xffff;

/// What a classifier says of one pixel.
struct Prediction {
  std::uint16_t winner;  ///< index into the legend
  float confidence;
  float distance;  ///< to the nearest sample, or to the winning class
};

struct VoteRule {
  int k = 1;
  Metric metric = Metric::manhattan;
  Weights weights = Weights::distance;
  const std::uint16_t* classes = nullptr;  ///< of each sample
};

/// 1/d times the `closest` distance, which cannot overflow, and leaves the vote to those at 0 if there are any.
GEO_HOST_DEVICE inline float weight_of(const VoteRule& rule, Neighbour key, float closest) {
  if (rule.weights == Weights::uniform) return 1;
  const float distance = distance_of_sum(sum_of(key), rule.metric);
  return distance > 0 ? closest / distance : 1;
}

/// Counts the votes of `nearest`, k keys in rising order, and overwrites them as it goes.
/// `share(class, value)` is told the share of each class that has a neighbour.
template <class Keys, class Share>
GEO_HOST_DEVICE inline Prediction vote(const VoteRule& rule, const Keys& nearest, Share share) {
  const float closest = distance_of_sum(sum_of(nearest[0]), rule.metric);
  // Each key becomes (weight, class).
  float total = 0;
  for (int i = 0; i < rule.k; ++i) {
    const float weight = weight_of(rule, nearest[i], closest);
    total += weight;
    nearest[i] = neighbour_key(weight, rule.classes[sample_of(nearest[i])]);
  }

  // Classes come up in the order of their nearest neighbour. A later one must lead by more than rounding,
  // or 1/3 + 1/6 might beat 1/2.
  constexpr float clear_lead = 1 + 0x1p-21F;
  std::uint32_t winner = no_class;
  float best = 0;
  for (int left = rule.k; left > 0;) {
    const std::uint32_t candidate = sample_of(nearest[0]);
    float votes = 0;
    int others = 0;
    for (int i = 0; i < left; ++i) {
      const Neighbour entry = nearest[i];
      const bool same = sample_of(entry) == candidate;
      votes += float_of(bits_of(sum_of(entry)) & (same ? ~0U : 0U));
      nearest[others] = entry;
      others += same ? 0 : 1;
    }
    left = others;
    share(candidate, votes / total);
    if (votes > best * clear_lead) {
      best = votes;
      winner = candidate;
    }
  }
  return {static_cast<std::uint16_t>(winner), best / total, closest};
}

}  // namespace geo::math
