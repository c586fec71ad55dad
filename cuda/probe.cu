#include "cuda/runtime.hpp"

namespace geo::gpu {

__global__ void probe() {}

cudaError_t probe_device() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, probe);
}

}  // namespace geo::gpu
