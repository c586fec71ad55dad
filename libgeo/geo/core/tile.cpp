#include "geo/core/tile.hpp"

#include <numeric>

#include "geo/core/parallel.hpp"

namespace geo {

std::vector<Plane> pick(const Tile& tile, std::span<const std::uint32_t> pixels, std::span<const int> bands) {
  std::vector<Plane> picked;
  picked.reserve(bands.size());
  for (const int band : bands) picked.emplace_back(tile.bands[band].type(), pixels.size());
  if (pixels.empty()) return picked;

  const DeviceMemory* device = nullptr;
  std::vector<const float*> on_device;
  std::vector<float*> targets;
  for (std::size_t i = 0; i < bands.size(); ++i) {
    const DeviceValues& values = tile.bands[bands[i]].on_device();
    if (!values.memory) continue;
    device = values.memory;
    on_device.push_back(values.address.get());
    targets.push_back(picked[i].as<float>());
  }
  if (device) device->pick(on_device, pixels, targets);

  constexpr std::size_t values_per_task = 1 << 15;
  parallel_ranges(bands.size(), 1 + values_per_task / pixels.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Plane& plane = tile.bands[bands[i]];
      if (plane.on_device().memory) continue;
      plane.visit([&]<class T>(const T* values) {
        std::ranges::transform(pixels, picked[i].as<T>(), [=](std::uint32_t pixel) { return values[pixel]; });
      });
    }
  });
  return picked;
}

std::vector<Plane> pick(const Tile& tile, std::span<const std::uint32_t> pixels) {
  std::vector<int> bands(tile.bands.size());
  std::iota(bands.begin(), bands.end(), 0);
  return pick(tile, pixels, bands);
}

}  // namespace geo
