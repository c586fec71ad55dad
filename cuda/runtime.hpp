#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace geo::gpu {

/// Throws a `DeviceError` unless `status` is success.
void check(cudaError_t status);

/// Whether this build has code that the current device can run.
cudaError_t probe_device();

struct StreamFree {
  cudaStream_t stream = nullptr;
  void operator()(void* memory) const { cudaFreeAsync(memory, stream); }
};

/// Device memory, which is freed once the work queued so far on its stream is done.
template <class T>
using DeviceArray = std::unique_ptr<T[], StreamFree>;

/// A stream and its pinned buffers. One thread uses a lane at a time; the work of different lanes overlaps.
class Lane {
 public:
  explicit Lane(int device);
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane();

  int device() const { return device_; }
  cudaStream_t stream() const { return stream_; }
  void wait() const { check(cudaStreamSynchronize(stream_)); }

  template <class T>
  DeviceArray<T> allocate(std::size_t count) const {
    void* memory = nullptr;
    if (count > 0) check(cudaMallocAsync(&memory, count * sizeof(T), stream_));
    return DeviceArray<T>(static_cast<T*>(memory), {stream_});
  }

  /// `host` may change as soon as this returns.
  template <class Range>
  auto upload(const Range& host) {
    auto array = allocate<std::remove_cvref_t<decltype(*host.data())>>(host.size());
    copy_in(array.get(), host.data(), host.size() * sizeof(*host.data()));
    return array;
  }

  /// Returns when `host` is filled.
  template <class T>
  void download(const T* array, std::span<T> host) {
    copy_out(host.data(), array, host.size_bytes());
  }

 private:
  void copy_in(void* to, const void* from, std::size_t bytes);
  void copy_out(void* to, const void* from, std::size_t bytes);

  // The host fills or empties one pinned buffer while the other crosses the bus.
  static constexpr std::size_t buffer_bytes = std::size_t{1} << 20;
  int device_;
  cudaStream_t stream_ = nullptr;
  char* pinned_ = nullptr;
  cudaEvent_t crossed_[2] = {};
  int next_ = 0;
};

struct ReturnLane {
  void operator()(Lane* lane) const;
};
using BorrowedLane = std::unique_ptr<Lane, ReturnLane>;

/// A free lane on `device`, which becomes the calling thread's current device. Lanes last as long as the process.
BorrowedLane borrow_lane(int device);

/// Bytes that the current device has free.
std::size_t free_memory();

}  // namespace geo::gpu
