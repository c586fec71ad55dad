#include "gpu_timer.hpp"

#include <cmath>

#include "cuda/gpu.hpp"
#include "geo/core/stopwatch.hpp"
#include "geo/engine/cpu_backend.hpp"

#ifdef LANDSIFT_HAS_CUDA
#include "cuda/tile_kernel.hpp"
#endif

namespace bench {

const geo::Backend& backend(bool on_gpu) {
  if (!on_gpu) return geo::cpu::backend();
  static const geo::Backend* const gpu = geo::gpu::open(0).release();  // at exit the CUDA runtime may be gone first
  return *gpu;
}

#ifdef LANDSIFT_HAS_CUDA

using namespace geo::gpu;

double time_on_device(const geo::Kernel& kernel, const geo::Tile& input, const geo::Window& output) {
  const auto stream = dynamic_cast<const TileKernel&>(kernel).device().borrow_stream();
  const DeviceTile resident(input, *stream);
  stream->wait();
  const geo::Stopwatch watch;
  const DeviceTile result = dynamic_cast<const TileKernel&>(kernel).compute(resident, output, *stream);
  stream->wait();
  return watch.seconds();
}

double time_copy(const geo::Kernel& kernel, std::size_t bytes) {
  const auto stream = dynamic_cast<const TileKernel&>(kernel).device().borrow_stream();
  const auto memory = stream->allocate<char>(2 * bytes);
  check(cudaMemsetAsync(memory.get(), 1, bytes, stream->handle()));
  stream->wait();
  const geo::Stopwatch watch;
  check(cudaMemcpyAsync(memory.get() + bytes, memory.get(), bytes, cudaMemcpyDeviceToDevice, stream->handle()));
  stream->wait();
  return watch.seconds();
}

#else  // A build without CUDA lists no GPU, so nothing calls these.

double time_on_device(const geo::Kernel& /*kernel*/, const geo::Tile& /*input*/, const geo::Window& /*output*/) {
  return NAN;
}
double time_copy(const geo::Kernel& /*kernel*/, std::size_t /*bytes*/) { return NAN; }

#endif

}  // namespace bench
