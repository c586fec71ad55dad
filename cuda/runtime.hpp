#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <type_traits>
#include <vector>

namespace geo::gpu {

/// Throws a `DeviceError` unless `status` is success.
void check(cudaError_t status);

/// Whether this build has code that the current device can run.
cudaError_t probe_device();

/// The room that so many bytes take among other arrays in one allocation.
inline constexpr std::size_t array_alignment = 256;
constexpr std::size_t aligned(std::size_t bytes) {
  return (bytes + array_alignment - 1) / array_alignment * array_alignment;
}

struct StreamFree {
  cudaStream_t stream = nullptr;  ///< null if the memory is only borrowed
  void operator()(void* memory) const {
    if (stream) cudaFreeAsync(memory, stream);
  }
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

/// A CUDA stream and its pinned buffers. One thread uses it at a time; the work of different streams overlaps.
class Stream {
 public:
  /// Copies arrays into `aligned` places on the device. Small ones whose places follow each other cross together.
  class Copier {
   public:
    explicit Copier(Stream& stream) : stream_(stream) {}
    Copier(const Copier&) = delete;
    Copier& operator=(const Copier&) = delete;
    ~Copier() { cudaStreamSynchronize(stream_.stream_); }

    /// `host` may change as soon as this returns.
    void copy(std::uint8_t* to, std::span<const std::uint8_t> host);
    /// Returns when all have arrived.
    void finish();

   private:
    void send();

    Stream& stream_;
    std::uint8_t* target_ = nullptr;  // of what is waiting in the stream's next buffer
    std::size_t waiting_ = 0;
  };

  explicit Stream(cudaMemPool_t pool);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  cudaStream_t handle() const { return stream_; }
  void wait() const { check(cudaStreamSynchronize(stream_)); }

  template <class T>
  DeviceArray<T> allocate(std::size_t count) const {
    void* memory = nullptr;
    if (count > 0) check(cudaMallocFromPoolAsync(&memory, count * sizeof(T), pool_, stream_));
    return DeviceArray<T>(static_cast<T*>(memory), {stream_});
  }

  template <class T>
  DeviceArray<T> allocate_zeros(std::size_t count) const {
    DeviceArray<T> array = allocate<T>(count);
    check(cudaMemsetAsync(array.get(), 0, count * sizeof(T), stream_));
    return array;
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
  /// The pinned buffer that is to cross next, once it is free.
  char* next_buffer();
  void send_buffer(void* to, std::size_t bytes);
  void copy_in(void* to, const void* from, std::size_t bytes);
  void copy_out(void* to, const void* from, std::size_t bytes);

  // The host fills or empties one pinned buffer while the other crosses the bus.
  static constexpr std::size_t buffer_bytes = std::size_t{1} << 20;
  cudaMemPool_t pool_;
  cudaStream_t stream_ = nullptr;
  char* pinned_ = nullptr;
  cudaEvent_t crossed_[2] = {};
  int next_ = 0;
};

/// One GPU, with a pool of its memory and the streams that are not in use. Any thread may use it.
class Device {
  struct GiveBack {
    const Device* device;
    void operator()(Stream* stream) const;
  };

 public:
  using BorrowedStream = std::unique_ptr<Stream, GiveBack>;

  explicit Device(int index);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  int index() const { return index_; }
  /// With what the pool has to spare.
  std::size_t free_memory() const;

  /// Memory that every stream may use at once. All work on it must be done when its last owner lets go.
  std::shared_ptr<std::uint8_t> allocate_shared(std::size_t bytes) const;

  /// This also becomes the calling thread's current device.
  BorrowedStream borrow_stream() const;

  /// A copy of `host` that every stream may read.
  template <class Range>
  auto keep(const Range& host) const {
    const BorrowedStream stream = borrow_stream();
    auto array = stream->upload(host);
    stream->wait();
    return array;
  }

 private:
  int index_;
  cudaMemPool_t pool_ = nullptr;
  std::unique_ptr<Stream> memory_stream_;  // has no other work, so what it frees is free at once
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Stream>> idle_;
};

}  // namespace geo::gpu
