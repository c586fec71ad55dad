#pragma once

#include "cuda/gpu.hpp"
#include "geo/cpu/kernels.hpp"

namespace landsift {

/// On that GPU, or else on the CPU.
template <class Job>
std::unique_ptr<geo::Kernel> kernel_for(const Job& job, std::optional<int> gpu) {
  return gpu ? geo::gpu::make_kernel(job, *gpu) : geo::cpu::make_kernel(job);
}

}  // namespace landsift
