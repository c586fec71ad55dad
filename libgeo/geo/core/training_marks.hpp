#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "geo/core/grid.hpp"
#include "geo/core/legend.hpp"
#include "geo/core/random.hpp"

namespace geo {

/// The map position and the class of a training sample. Such places are often confidential.
struct TrainingPoint {
  Point position;
  ClassId id = 0;
};

/// What a model and its maps keep of a few training samples, so that an assessment can tell that its reference holds
/// the training data, whatever file that has been saved in since.
///
/// A long hash would give its place away to whoever tried every pixel. These are so short that many pixels share each,
/// and it takes most of them together to tell anything.
struct TrainingMarks {
  struct Mark {
    std::uint32_t hash = 0;
    ClassId id = 0;

    auto operator<=>(const Mark&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  static constexpr int most_bits = 32;
  static constexpr ClassId class_of_plots = 0;  ///< which have none of their own

  double cell = 1;  ///< places in one square of this side have one hash
  int bits = most_bits;
  std::vector<Mark> marks;  ///< in order

  /// Of some of the `labelled` pixels, whose side is `cell`.
  static TrainingMarks of(std::span<const TrainingPoint> points, double cell, std::uint64_t labelled);

  /// As a map's metadata has them; empty if there are none.
  std::string text() const;

  std::uint32_t hash_at(Point position) const {
    // The squares start at an odd fraction, since the centres of pixels often lie on whole multiples of their side.
    constexpr double start = 0.3183;
    constexpr double above_zero = 0x1p40;
    const auto square = [&](double place) { return static_cast<std::uint64_t>(place / cell + start + above_zero); };
    return random_rank(0, (square(position.x) << 32) + square(position.y)) >> (64 - bits);
  }
};

}  // namespace geo
