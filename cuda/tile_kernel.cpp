#include "cuda/tile_kernel.hpp"

namespace geo::gpu {

DeviceTile::DeviceTile(const Window& area, std::span<const PixelType> types, const Stream& stream) : window(area) {
  for (const PixelType type : types)
    bands.push_back({type, stream.allocate<std::uint8_t>(area.pixels() * size_of(type))});
}

DeviceTile::DeviceTile(const Tile& host, Stream& stream) : window(host.window), valid(stream.upload(host.valid)) {
  for (const Plane& plane : host.bands) {
    auto* resident = reinterpret_cast<std::uint8_t*>(const_cast<float*>(plane.on_device().address.get()));
    bands.push_back({plane.type(), resident ? DeviceArray<std::uint8_t>(resident) : stream.upload(plane.bytes()),
                     stream.upload(plane.valid)});
  }
}

Tile DeviceTile::download(Stream& stream) const {
  Tile host;
  host.window = window;
  const auto fetch_mask = [&](const DeviceArray<std::uint8_t>& mask, Buffer<std::uint8_t>& to) {
    to.resize(mask ? window.pixels() : 0);
    stream.download(mask.get(), std::span(to));
  };
  for (const DevicePlane& plane : bands) {
    stream.download(plane.bytes.get(), host.bands.emplace_back(plane.type, window.pixels()).bytes());
    fetch_mask(plane.valid, host.bands.back().valid);
  }
  fetch_mask(valid, host.valid);
  return host;
}

void copy_pixels(const void* from, const Window& source, void* to, const Window& part, std::size_t pixel_bytes,
                 const Stream& stream) {
  check(cudaMemcpy2DAsync(
      to, part.width * pixel_bytes, static_cast<const char*>(from) + source.offset(part.col, part.row) * pixel_bytes,
      source.width * pixel_bytes, part.width * pixel_bytes, part.height, cudaMemcpyDeviceToDevice, stream.handle()));
}

DeviceArray<std::uint8_t> crop_mask(const DeviceArray<std::uint8_t>& mask, const Window& source, const Window& part,
                                    const Stream& stream) {
  auto cropped = stream.allocate<std::uint8_t>(mask ? part.pixels() : 0);
  if (mask) copy_pixels(mask.get(), source, cropped.get(), part, 1, stream);
  return cropped;
}

Tile TileKernel::run(const Tile& input, const Window& output) const {
  const auto stream = device_.borrow_stream();
  return compute(DeviceTile(input, *stream), output, *stream).download(*stream);
}

TileNeeds TileKernel::needs() const {
  const Footprint bytes = footprint();
  const std::size_t pixels = device_.free_memory() / 2 / tiles_in_flight / bytes.device;
  return {std::size_t{1} << 22, std::clamp<std::size_t>(pixels, 1024, std::numeric_limits<int>::max()), bytes.host};
}

}  // namespace geo::gpu
