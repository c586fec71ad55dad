#pragma once

#include "cuda/runtime.hpp"
#include "geo/learn/network/calculator.hpp"

namespace geo::gpu {

/// It queues its work on one stream.
class Calculator final : public network::Calculator {
 public:
  explicit Calculator(Stream& stream) : stream_(stream) {}
  explicit Calculator(const Device& device) : borrowed_(device.borrow_stream()), stream_(*borrowed_) {}

  std::shared_ptr<void> allocate(std::size_t bytes) override { return shared(stream_.allocate<std::byte>(bytes)); }
  std::shared_ptr<void> upload_bytes(std::span<const std::byte> host) override { return shared(stream_.upload(host)); }
  void download(const float* values, std::span<float> host) override { stream_.download(values, host); }
  void multiply(const network::Product& product) override;
  void run(const network::Extent& extent, const network::Operation& operation) override;

 private:
  static std::shared_ptr<void> shared(DeviceArray<std::byte> array) {
    const StreamFree free = array.get_deleter();
    return {array.release(), free};
  }

  Device::BorrowedStream borrowed_;  // null if the stream is the caller's
  Stream& stream_;
};

}  // namespace geo::gpu
