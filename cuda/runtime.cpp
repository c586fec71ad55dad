#include "cuda/runtime.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "geo/core/error.hpp"

namespace geo::gpu {

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw DeviceError("the GPU failed: {}; {} gives the same result", cudaGetErrorString(status),
                    option("device", "cpu"));
}

Stream::Stream(cudaMemPool_t pool) : pool_(pool) {
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  check(cudaMallocHost(&pinned_, 2 * buffer_bytes));
  for (cudaEvent_t& event : crossed_) check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
}

Stream::~Stream() {
  cudaStreamSynchronize(stream_);
  for (cudaEvent_t event : crossed_) cudaEventDestroy(event);
  cudaFreeHost(pinned_);
  cudaStreamDestroy(stream_);
}

char* Stream::next_buffer() {
  check(cudaEventSynchronize(crossed_[next_]));
  return pinned_ + next_ * buffer_bytes;
}

void Stream::send_buffer(void* to, std::size_t bytes) {
  check(cudaMemcpyAsync(to, pinned_ + next_ * buffer_bytes, bytes, cudaMemcpyHostToDevice, stream_));
  check(cudaEventRecord(crossed_[next_], stream_));
  next_ ^= 1;
}

void Stream::copy_in(void* to, const void* from, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += buffer_bytes) {
    const std::size_t size = std::min(buffer_bytes, bytes - done);
    std::memcpy(next_buffer(), static_cast<const char*>(from) + done, size);
    send_buffer(static_cast<char*>(to) + done, size);
  }
}

void Stream::Copier::copy(std::uint8_t* to, std::span<const std::uint8_t> host) {
  const bool follows = waiting_ > 0 && to == target_ + aligned(waiting_);
  if (!follows || aligned(waiting_) + host.size() > buffer_bytes) send();
  if (host.size() > buffer_bytes) return stream_.copy_in(to, host.data(), host.size());
  if (waiting_ == 0) target_ = to;
  std::memcpy(stream_.next_buffer() + aligned(waiting_), host.data(), host.size());
  waiting_ = aligned(waiting_) + host.size();
}

void Stream::Copier::send() {
  if (waiting_ > 0) stream_.send_buffer(target_, std::exchange(waiting_, 0));
}

void Stream::Copier::finish() {
  send();
  stream_.wait();
}

void Stream::copy_out(void* to, const void* from, std::size_t bytes) {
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

Device::Device(int index) : index_(index) {
  // A pool of its own leaves the device's default one as the program has set it. Freed memory stays for the next tile.
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = index;
  std::uint64_t keep_all = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolCreate(&pool_, &properties));
  check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keep_all));
  memory_stream_ = std::make_unique<Stream>(pool_);
}

Device::~Device() {
  idle_.clear();
  memory_stream_.reset();
  cudaMemPoolDestroy(pool_);
}

Device::BorrowedStream Device::borrow_stream() const {
  check(cudaSetDevice(index_));
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    lock.unlock();
    return {new Stream(pool_), {this}};
  }
  BorrowedStream stream(idle_.back().release(), {this});
  idle_.pop_back();
  return stream;
}

void Device::GiveBack::operator()(Stream* stream) const {
  const std::scoped_lock lock(device->mutex_);
  device->idle_.emplace_back(stream);
}

std::size_t Device::free_memory() const {
  check(cudaSetDevice(index_));
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  std::uint64_t reserved = 0;
  std::uint64_t used = 0;
  check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemCurrent, &reserved));
  check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrUsedMemCurrent, &used));
  return free + reserved - std::min(used, reserved);
}

std::shared_ptr<std::uint8_t> Device::allocate_shared(std::size_t bytes) const {
  check(cudaSetDevice(index_));
  DeviceArray<std::uint8_t> memory = memory_stream_->allocate<std::uint8_t>(bytes);
  memory_stream_->wait();
  const StreamFree free = memory.get_deleter();
  return {memory.release(), [free, index = index_](std::uint8_t* address) {
            if (address && cudaSetDevice(index) == cudaSuccess) free(address);
          }};
}

}  // namespace geo::gpu
