#pragma once

#include "cuda/tile_kernel.hpp"
#include "geo/core/backend.hpp"

// What the back end makes. Each is defined beside its CUDA kernels.
namespace geo::gpu {

std::unique_ptr<TileKernel> make_kernel(const Classification& job, const Device& device);
std::unique_ptr<TileKernel> make_kernel(const Filtering& job, const Device& device);
std::unique_ptr<TileKernel> make_kernel(const Zoom& job, const Device& device);
std::unique_ptr<TileKernel> make_kernel(const RotatedTemplates& job, const Device& device);
std::unique_ptr<Compositor> make_compositor(const CompositeShape& shape, const Device& device);
std::unique_ptr<NeighbourSearch> make_search(const Matrix& samples, const SearchSpec& spec, const Device& device);

}  // namespace geo::gpu
