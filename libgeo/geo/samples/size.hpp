#pragma once

#include <cstddef>

namespace geo {

/// Of a data set, and of the model that is fitted to it.
struct ModelSize {
  std::size_t samples = 0;
  int features = 0;
  std::size_t classes = 0;
  std::size_t quantities = 0;  ///< in place of classes
  // These two are 0 unless the samples are at hand.
  int periods = 0;                 ///< of its `TimeGrid`
  std::size_t labelled_cells = 0;  ///< of its `Surroundings`

  /// How many numbers a method works out for a pixel.
  std::size_t outputs() const { return classes + quantities; }

  /// Of all the samples' features.
  std::size_t matrix_bytes() const { return samples * features * sizeof(float); }
};

}  // namespace geo
