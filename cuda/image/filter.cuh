#pragma once

#include "cuda/launch.cuh"
#include "cuda/tile_kernel.hpp"
#include "geo/image/filter.hpp"

namespace geo::gpu {

void queue_median(const PlaneJob& job, Stream& stream);

}  // namespace geo::gpu
