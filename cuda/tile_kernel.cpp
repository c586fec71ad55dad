#include "cuda/tile_kernel.hpp"

namespace geo::gpu {

DeviceTile::DeviceTile(const Window& area, std::span<const PixelType> types, const Lane& lane) : window(area) {
  for (const PixelType type : types)
    bands.push_back({type, lane.allocate<std::uint8_t>(area.pixels() * size_of(type))});
}

DeviceTile::DeviceTile(const Tile& host, Lane& lane) : window(host.window), valid(lane.upload(host.valid)) {
  for (const Plane& plane : host.bands)
    bands.push_back({plane.type(), lane.upload(plane.bytes()), lane.upload(plane.valid)});
}

Tile DeviceTile::download(Lane& lane) const {
  Tile host;
  host.window = window;
  const auto fetch_mask = [&](const DeviceArray<std::uint8_t>& mask, Buffer<std::uint8_t>& to) {
    to.resize(mask ? window.pixels() : 0);
    lane.download(mask.get(), std::span(to));
  };
  for (const DevicePlane& plane : bands) {
    lane.download(plane.bytes.get(), host.bands.emplace_back(plane.type, window.pixels()).bytes());
    fetch_mask(plane.valid, host.bands.back().valid);
  }
  fetch_mask(valid, host.valid);
  return host;
}

void copy_pixels(const void* from, const Window& source, void* to, const Window& part, std::size_t pixel_bytes,
                 const Lane& lane) {
  check(cudaMemcpy2DAsync(
      to, part.width * pixel_bytes, static_cast<const char*>(from) + source.offset(part.col, part.row) * pixel_bytes,
      source.width * pixel_bytes, part.width * pixel_bytes, part.height, cudaMemcpyDeviceToDevice, lane.stream()));
}

DeviceArray<std::uint8_t> crop_mask(const DeviceArray<std::uint8_t>& mask, const Window& source, const Window& part,
                                    const Lane& lane) {
  auto cropped = lane.allocate<std::uint8_t>(mask ? part.pixels() : 0);
  if (mask) copy_pixels(mask.get(), source, cropped.get(), part, 1, lane);
  return cropped;
}

Tile TileKernel::run(const Tile& input, const Window& output) const {
  const auto lane = device_.borrow_lane();
  return compute(DeviceTile(input, *lane), output, *lane).download(*lane);
}

TileNeeds TileKernel::needs() const {
  const Footprint bytes = footprint();
  const std::size_t pixels = device_.free_memory() / 2 / tiles_in_flight / bytes.device;
  return {std::size_t{1} << 22, std::clamp<std::size_t>(pixels, 1024, std::numeric_limits<int>::max()), bytes.host};
}

}  // namespace geo::gpu
