#pragma once

#include <cstddef>
#include <limits>

#include "geo/core/tile.hpp"

namespace geo {

/// How many tiles the pipeline keeps between reading and writing, and so how many calls a kernel may get at once.
inline constexpr int tiles_in_flight = 4;

/// What a kernel wants of the tile plan.
struct TileNeeds {
  std::size_t best_pixels = std::size_t{1} << 21;
  std::size_t most_pixels = std::numeric_limits<int>::max();  ///< more would not fit its device
  std::size_t bytes_per_pixel = 0;                            ///< host memory for its output and scratch
};

/// All that planning has to know of a kernel, and can know before the kernel is made.
class KernelNeeds {
 public:
  virtual ~KernelNeeds() = default;

  virtual TileNeeds needs() const = 0;

  /// The input pixels that `output` depends on: its halo included, which may reach beyond the image.
  virtual Window input_window(const Window& output) const { return output; }
};

/// Turns a tile into a tile. No output pixel depends on how the image was cut.
class Kernel : public KernelNeeds {
 public:
  /// `input` is the part of `input_window(output)` that is in the image. Several threads may call this at once.
  virtual Tile run(const Tile& input, const Window& output) const = 0;
};

}  // namespace geo
