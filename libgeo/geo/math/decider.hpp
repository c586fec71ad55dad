#pragma once

#include <cstddef>

#include "geo/math/vote.hpp"

namespace geo::math {

/// The step that all methods share, on either device: it takes a pixel's scores, rejects it or gives it a class, and
/// stores the outputs. Predictors call it as they go, so that scores never take a trip through memory. Null planes are
/// not wanted.
struct Decider {
  void* map = nullptr;
  int map_bytes = 1;                  ///< of one pixel
  const std::int32_t* ids = nullptr;  ///< of each class; null to store its index
  std::int32_t unclassified = 0;
  float reject_distance = HUGE_VALF;
  float min_confidence = 0;
  float* confidence = nullptr;
  float* distance = nullptr;
  float* const* probabilities = nullptr;  ///< a plane for each class, filled with 0 beforehand
  /// A model of quantities has these in place of all the others: a plane for each quantity.
  float* const* estimates = nullptr;
  float* const* deviations = nullptr;

  GEO_HOST_DEVICE bool wants_distance() const { return distance || reject_distance < HUGE_VALF; }
  GEO_HOST_DEVICE bool wants_shares() const { return confidence || probabilities || min_confidence > 0; }

  GEO_HOST_DEVICE void store_probability(std::size_t pixel, std::uint32_t class_index, float value) const {
    if (probabilities) probabilities[class_index][pixel] = value;
  }

  GEO_HOST_DEVICE void store(std::size_t pixel, const Prediction& prediction) const {
    const bool rejected = prediction.winner == no_class || prediction.distance > reject_distance ||
                          prediction.confidence < min_confidence;
    const std::int32_t id = rejected ? unclassified : ids ? ids[prediction.winner] : prediction.winner;
    if (map_bytes == 1) {
      static_cast<std::uint8_t*>(map)[pixel] = static_cast<std::uint8_t>(id);
    } else if (map_bytes == 2) {
      static_cast<std::uint16_t*>(map)[pixel] = static_cast<std::uint16_t>(id);
    } else {
      static_cast<std::int32_t*>(map)[pixel] = id;
    }
    if (confidence) confidence[pixel] = prediction.confidence;
    if (distance) distance[pixel] = prediction.distance;
  }

  template <class Keys>
  GEO_HOST_DEVICE void store_vote(std::size_t pixel, const VoteRule& rule, const Keys& nearest) const {
    store(pixel,
          vote(rule, nearest, [&](std::uint32_t index, float share) { store_probability(pixel, index, share); }));
  }
};

}  // namespace geo::math
