#pragma once

#include "geo/learn/network/calculator.hpp"

namespace geo::cpu {

class Calculator final : public network::Calculator {
 public:
  enum class Threads : std::uint8_t { one, all };

  explicit Calculator(Threads threads) : threads_(threads) {}

  std::shared_ptr<void> allocate(std::size_t bytes) override;
  std::shared_ptr<void> upload_bytes(std::span<const std::byte> host) override;
  std::shared_ptr<float> take(Buffer<float>&& host) override;
  void download(const float* values, std::span<float> host) override;
  void multiply(const network::Product& product) override;
  void run(const network::Extent& extent, const network::Operation& operation) override;

 private:
  Threads threads_;
};

/// These rows of a product of one part, on the calling thread.
void multiply_rows(const network::Product& product, int begin, int end);

}  // namespace geo::cpu
