#pragma once

#include "geo/math/portable.hpp"

namespace geo {

/// Turns a sample's logits, which lie `step` apart, into probabilities to train by. Tiny ones become 0, since subnormal
/// floats are slow.
GEO_INLINE void softmax(float* values, std::size_t classes, std::size_t step) {
  constexpr float negligible = 1e-15F;
  const std::size_t end = classes * step;
  float largest = values[0];
  for (std::size_t i = 0; i < end; i += step) largest = math::greater(values[i], largest);
  float total = 0;
  for (std::size_t i = 0; i < end; i += step)
    total += values[i] = static_cast<float>(math::exp_of_negative(largest - values[i]));
  for (std::size_t i = 0; i < end; i += step) values[i] = values[i] < negligible ? 0 : values[i] / total;
}

}  // namespace geo
