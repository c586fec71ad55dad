#include "cuda/gpu.hpp"

#include "cuda/kernels.hpp"
#include "cuda/network/calculator.hpp"
#include "cuda/predictor.hpp"
#include "cuda/series/libraries.hpp"
#include "geo/core/error.hpp"
#include "geo/features/composite/compositor.hpp"
#include "geo/search/search.hpp"

namespace geo::gpu {
namespace {

/// 0 if there is none.
int driver_version() {
  int version = 0;
  cudaDriverGetVersion(&version);
  return version;
}

std::string explain(cudaError_t status) {
  const int version = driver_version();
  if (version == 0) return "no NVIDIA driver is installed";
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format("the NVIDIA driver serves CUDA {}, and this build needs {}", version / 1000,
                       CUDART_VERSION / 1000);
  }
  return cudaGetErrorString(status);
}

class GpuBackend final : public Backend {
 public:
  explicit GpuBackend(int index) : device_(index) {}

  std::string name() const override { return device_.index() == 0 ? "gpu" : fmt::format("gpu:{}", device_.index()); }

  std::unique_ptr<Kernel> make_kernel(const Classification& job) const override {
    return gpu::make_kernel(job, device_);
  }
  std::unique_ptr<Kernel> make_kernel(const Filtering& job) const override { return gpu::make_kernel(job, device_); }
  std::unique_ptr<Kernel> make_kernel(const Zoom& job) const override { return gpu::make_kernel(job, device_); }
  std::unique_ptr<Kernel> make_kernel(const RotatedTemplates& job) const override {
    return gpu::make_kernel(job, device_);
  }
  std::unique_ptr<Compositor> make_compositor(const CompositeShape& shape) const override {
    return gpu::make_compositor(shape, device_);
  }
  std::unique_ptr<NeighbourSearch> make_search(const Matrix& samples, const SearchSpec& spec) const override {
    return gpu::make_search(samples, spec, device_);
  }
  std::unique_ptr<geo::Predictor> make_predictor(const Model& model, SearchKind search) const override {
    return gpu::make_predictor(model, search, device_);
  }
  std::unique_ptr<network::Calculator> make_calculator() const override {
    return std::make_unique<Calculator>(device_);
  }

 private:
  Device device_;
};

}  // namespace

GpuInventory inventory() {
  GpuInventory found{.runtime = fmt::format("{}.{}", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10)};
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    found.why_none = explain(status);
    found.is_unusable = driver_version() != 0 && status != cudaErrorNoDevice && status != cudaErrorStubLibrary;
    return found;
  }
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp about{};
    check(cudaGetDeviceProperties(&about, device));
    found.devices.push_back({about.name, about.totalGlobalMem, fmt::format("{}.{}", about.major, about.minor)});
  }
  return found;
}

GpuDecoders decoders() { return {nvcomp() != nullptr, nvjpeg2000() != nullptr}; }

std::unique_ptr<Backend> open(int index) {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && index >= count) {
    throw DeviceError("there is no GPU {}: this machine has {}, numbered from 0", index, count);
  }
  if (status == cudaSuccess) status = cudaSetDevice(index);
  if (status == cudaSuccess) status = probe_device();
  if (status != cudaSuccess) throw DeviceError("no usable GPU: {}; use {}", explain(status), option("device", "cpu"));
  return std::make_unique<GpuBackend>(index);
}

}  // namespace geo::gpu
