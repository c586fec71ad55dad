#pragma once

#include "geo/core/backend.hpp"

/// The GPU back end. Nothing here touches NVIDIA's driver until it is called, and every failure is a `DeviceError`.
namespace geo::gpu {

GpuInventory inventory();
std::unique_ptr<Backend> open(int index);
GpuDecoders decoders();

inline constexpr GpuDriver driver{inventory, open, decoders};

}  // namespace geo::gpu
