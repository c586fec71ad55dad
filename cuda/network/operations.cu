#include "cuda/launch.cuh"
#include "cuda/network/calculator.hpp"

namespace geo::gpu {
namespace {

constexpr int operation_threads = 256;

/// A block's threads lie across the channels first, so that neighbours touch neighbouring values.
template <class Work>
__global__ void __launch_bounds__(operation_threads) work_on(const Work work, int rows, int channels, int across) {
  const int row = blockIdx.x / across * blockDim.y + threadIdx.y;
  const int channel = blockIdx.x % across * blockDim.x + threadIdx.x;
  if (row < rows && channel < channels) work(row, network::Channels{channel, channel + 1});
}

}  // namespace

void Calculator::run(const network::Extent& extent, const network::Operation& operation) {
  const int width = std::min(extent.channels, warp_size);
  const dim3 threads(width, operation_threads / width);
  const int across = divide_up(extent.channels, width);
  const unsigned blocks = across * blocks_for(extent.rows, threads.y);
  std::visit(
      [&](const auto& work) {
        work_on<<<blocks, threads, 0, stream_.handle()>>>(work, extent.rows, extent.channels, across);
      },
      operation);
  check_launch();
}

}  // namespace geo::gpu
