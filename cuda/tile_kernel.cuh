#pragma once

#include <vector>

#include "cuda/launch.cuh"
#include "geo/core/kernel.hpp"

namespace geo::gpu {

struct DevicePlane {
  PixelType type;
  DeviceArray<std::uint8_t> bytes;
};

/// A `Tile` in device memory.
struct DeviceTile {
  Window window;
  std::vector<DevicePlane> bands;
  DeviceArray<std::uint8_t> valid;

  DeviceTile(const Window& area, std::span<const PixelType> types, const Lane& lane);
  DeviceTile(const Tile& host, Lane& lane);

  Tile download(Lane& lane) const;
};

/// A kernel that copies its tile to the device, computes there and copies the result back. Each call has a lane
/// of its own, so one tile's copies overlap with another's arithmetic.
class TileKernel : public Kernel {
 public:
  explicit TileKernel(int device) : device_(device) {}

  Tile run(const Tile& input, const Window& output) const final;
  double time(const Tile& input, const Window& output) const;

 protected:
  /// Queues the work on `lane`.
  virtual DeviceTile compute(const DeviceTile& input, const Window& output, Lane& lane) const = 0;

  /// The largest tile of which all those in flight fit the device's free memory, with room to spare.
  std::size_t pixels_that_fit(std::size_t device_bytes_per_pixel) const;

 private:
  int device_;
};

}  // namespace geo::gpu
