#pragma once

#include <vector>

#include "cuda/runtime.hpp"
#include "geo/core/kernel.hpp"
#include "geo/image/plane_view.hpp"

namespace geo::gpu {

struct DevicePlane {
  PixelType type;
  DeviceArray<std::uint8_t> bytes;
  DeviceArray<std::uint8_t> valid;
};

/// A `Tile` in device memory. A mask that is empty there is null here.
struct DeviceTile {
  Window window;
  std::vector<DevicePlane> bands;
  DeviceArray<std::uint8_t> valid;

  /// Without masks.
  DeviceTile(const Window& area, std::span<const PixelType> types, const Stream& stream);
  /// It borrows the planes that are on the device already.
  DeviceTile(const Tile& host, Stream& stream);
  Tile download(Stream& stream) const;

  PlaneView view(std::size_t band) const {
    const DevicePlane& plane = bands[band];
    return {plane.type, plane.bytes.get(), (plane.valid ? plane.valid : valid).get(), window};
  }
  std::vector<void*> planes() const {
    std::vector<void*> all;
    for (const DevicePlane& plane : bands) all.push_back(plane.bytes.get());
    return all;
  }
};

/// Copies `part` of an array that covers `source` to one that covers just that part.
void copy_pixels(const void* from, const Window& source, void* to, const Window& part, std::size_t pixel_bytes,
                 const Stream& stream);
DeviceArray<std::uint8_t> crop_mask(const DeviceArray<std::uint8_t>& mask, const Window& source, const Window& part,
                                    const Stream& stream);

/// A kernel that copies its tile to the device, computes there and copies the result back. Each call has a stream
/// of its own, so one tile's copies overlap with another's arithmetic.
class TileKernel : public Kernel {
 public:
  /// Bytes for each pixel of a tile.
  struct Footprint {
    std::size_t device;
    std::size_t host;  ///< of the output
  };

  explicit TileKernel(const Device& device) : device_(device) {}

  const Device& device() const { return device_; }

  /// All the tiles in flight fit the device's free memory, with room to spare.
  TileNeeds needs() const final;
  Tile run(const Tile& input, const Window& output) const final;

  virtual Footprint footprint() const = 0;
  /// Queues the work on `stream`.
  virtual DeviceTile compute(const DeviceTile& input, const Window& output, Stream& stream) const = 0;

 private:
  const Device& device_;
};

}  // namespace geo::gpu
