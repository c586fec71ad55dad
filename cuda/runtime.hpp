#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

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

/// Owns the arrays, of any types, to which a view points.
class DeviceArrays {
 public:
  template <class T>
  const T* add(DeviceArray<T> array) {
    const StreamFree free = array.get_deleter();
    return static_cast<const T*>(arrays_.emplace_back(array.release(), free).get());
  }

 private:
  std::vector<std::unique_ptr<void, StreamFree>> arrays_;
};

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

/// A copy of `host` that every lane may read.
template <class Range>
auto keep(const Range& host, int device) {
  const BorrowedLane lane = borrow_lane(device);
  auto array = lane->upload(host);
  lane->wait();
  return array;
}

/// Bytes that the current device has free.
std::size_t free_memory();

}  // namespace geo::gpu
