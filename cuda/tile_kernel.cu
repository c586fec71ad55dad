#include "cuda/tile_kernel.cuh"

#include <chrono>

#include "cuda/gpu.hpp"

namespace geo::gpu {

__global__ void probe() {}

cudaError_t probe_device() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, probe);
}

DeviceTile::DeviceTile(const Window& area, std::span<const PixelType> types, const Lane& lane)
    : window(area), valid(lane.allocate<std::uint8_t>(area.pixels())) {
  for (const PixelType type : types)
    bands.push_back({type, lane.allocate<std::uint8_t>(area.pixels() * size_of(type))});
}

DeviceTile::DeviceTile(const Tile& host, Lane& lane) : window(host.window), valid(lane.upload(host.valid)) {
  for (const Plane& plane : host.bands) bands.push_back({plane.type(), lane.upload(plane.bytes())});
}

Tile DeviceTile::download(Lane& lane) const {
  Tile host(window, {});
  for (const DevicePlane& plane : bands) {
    lane.download(plane.bytes.get(), host.bands.emplace_back(plane.type, window.pixels()).bytes());
  }
  lane.download(valid.get(), std::span(host.valid));
  return host;
}

Tile TileKernel::run(const Tile& input, const Window& output) const {
  const BorrowedLane lane = borrow_lane(device_);
  return compute(DeviceTile(input, *lane), output, *lane).download(*lane);
}

double TileKernel::time(const Tile& input, const Window& output) const {
  const BorrowedLane lane = borrow_lane(device_);
  const DeviceTile resident(input, *lane);
  lane->wait();
  const auto began = std::chrono::steady_clock::now();
  const DeviceTile result = compute(resident, output, *lane);
  lane->wait();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

std::size_t TileKernel::pixels_that_fit(std::size_t device_bytes_per_pixel) const {
  check(cudaSetDevice(device_));
  const std::size_t pixels = free_memory() / 2 / tiles_in_flight / device_bytes_per_pixel;
  return std::clamp<std::size_t>(pixels, 1024, std::numeric_limits<int>::max());
}

double time_on_device(const Kernel& kernel, const Tile& input, const Window& output) {
  return dynamic_cast<const TileKernel&>(kernel).time(input, output);
}

}  // namespace geo::gpu
