#pragma once

#include "geo/core/backend.hpp"

namespace bench {

/// The first GPU, or else the CPU.
const geo::Backend& backend(bool on_gpu);

/// Seconds that its GPU spends on one run of `kernel`, without the copies to and from it.
double time_on_device(const geo::Kernel& kernel, const geo::Tile& input, const geo::Window& output);

/// Seconds that the GPU of `kernel` takes to copy so many bytes within its own memory.
double time_copy(const geo::Kernel& kernel, std::size_t bytes);

}  // namespace bench
