#pragma once

#include "geo/core/kernel.hpp"

namespace bench {

/// Seconds that GPU 0 spends on one run of `kernel`, without the copies to and from it.
double time_on_device(const geo::Kernel& kernel, const geo::Tile& input, const geo::Window& output);

/// Seconds that GPU 0 takes to copy so many bytes within its own memory.
double time_copy(std::size_t bytes);

}  // namespace bench
