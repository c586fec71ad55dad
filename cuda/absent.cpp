// The back end of a build without nvcc.
#include "cuda/gpu.hpp"
#include "geo/core/error.hpp"

namespace geo::gpu {
namespace {

constexpr const char* reason = "this build is CPU-only; install CUDA 12 or later and build again";

}  // namespace

GpuInventory inventory() { return {.why_none = reason}; }
std::unique_ptr<Backend> open(int /*index*/) { throw DeviceError("no usable GPU: {}", reason); }
GpuDecoders decoders() { return {}; }

}  // namespace geo::gpu
