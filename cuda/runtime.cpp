#include "cuda/runtime.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <mutex>
#include <vector>

#include "cuda/gpu.hpp"
#include "geo/core/error.hpp"

namespace geo::gpu {
namespace {

struct IdleLanes {
  std::mutex mutex;
  std::vector<Lane*> lanes;
};

/// Never destroyed: at exit the CUDA runtime may be gone first.
IdleLanes& idle_lanes() {
  static auto* idle = new IdleLanes;
  return *idle;
}

std::string explain(cudaError_t status) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return "no NVIDIA driver is installed";
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format("the NVIDIA driver serves CUDA {}, and this build needs {}", driver / 1000,
                       CUDART_VERSION / 1000);
  }
  return cudaGetErrorString(status);
}

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw DeviceError("the GPU failed: {}; --device cpu gives the same result", cudaGetErrorString(status));
}

Lane::Lane(int device) : device_(device) {
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  check(cudaMallocHost(&pinned_, 2 * buffer_bytes));
  for (cudaEvent_t& event : crossed_) check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
}

Lane::~Lane() {
  for (cudaEvent_t event : crossed_) cudaEventDestroy(event);
  cudaFreeHost(pinned_);
  cudaStreamDestroy(stream_);
}

void Lane::copy_in(void* to, const void* from, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += buffer_bytes, next_ ^= 1) {
    const std::size_t size = std::min(buffer_bytes, bytes - done);
    char* buffer = pinned_ + next_ * buffer_bytes;
    check(cudaEventSynchronize(crossed_[next_]));
    std::memcpy(buffer, static_cast<const char*>(from) + done, size);
    check(cudaMemcpyAsync(static_cast<char*>(to) + done, buffer, size, cudaMemcpyHostToDevice, stream_));
    check(cudaEventRecord(crossed_[next_], stream_));
  }
}

void Lane::copy_out(void* to, const void* from, std::size_t bytes) {
  const auto request = [&](std::size_t done, int side) {
    if (done >= bytes) return;
    check(cudaMemcpyAsync(pinned_ + side * buffer_bytes, static_cast<const char*>(from) + done,
                          std::min(buffer_bytes, bytes - done), cudaMemcpyDeviceToHost, stream_));
    check(cudaEventRecord(crossed_[side], stream_));
  };
  request(0, next_);
  for (std::size_t done = 0; done < bytes; done += buffer_bytes, next_ ^= 1) {
    request(done + buffer_bytes, next_ ^ 1);
    check(cudaEventSynchronize(crossed_[next_]));
    std::memcpy(static_cast<char*>(to) + done, pinned_ + next_ * buffer_bytes, std::min(buffer_bytes, bytes - done));
  }
}

void ReturnLane::operator()(Lane* lane) const {
  const std::scoped_lock lock(idle_lanes().mutex);
  idle_lanes().lanes.push_back(lane);
}

BorrowedLane borrow_lane(int device) {
  check(cudaSetDevice(device));
  {
    IdleLanes& idle = idle_lanes();
    const std::scoped_lock lock(idle.mutex);
    const auto found =
        std::find_if(idle.lanes.begin(), idle.lanes.end(), [&](Lane* lane) { return lane->device() == device; });
    if (found != idle.lanes.end()) {
      BorrowedLane lane(*found);
      idle.lanes.erase(found);
      return lane;
    }
  }
  return BorrowedLane(new Lane(device));
}

std::size_t free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free;
}

Inventory inventory() {
  Inventory found{.runtime = fmt::format("{}.{}", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10)};
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    found.why_none = explain(status);
    return found;
  }
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp about{};
    check(cudaGetDeviceProperties(&about, device));
    found.devices.push_back({about.name, about.totalGlobalMem, fmt::format("{}.{}", about.major, about.minor)});
  }
  return found;
}

void start(int device) {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && device >= count) {
    throw DeviceError("there is no GPU {}: this machine has {}, numbered from 0", device, count);
  }
  if (status == cudaSuccess) status = cudaSetDevice(device);
  if (status == cudaSuccess) status = probe_device();
  if (status != cudaSuccess) throw DeviceError("no usable GPU: {}; use --device cpu", explain(status));

  // Freed memory stays in the pool, for the next chunk.
  cudaMemPool_t pool = nullptr;
  std::uint64_t keep = std::numeric_limits<std::uint64_t>::max();
  check(cudaDeviceGetDefaultMemPool(&pool, device));
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
}

}  // namespace geo::gpu
