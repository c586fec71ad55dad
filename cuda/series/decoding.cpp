#include "cuda/series/decoding.hpp"

#include "geo/core/parallel.hpp"
#include "geo/features/composite/piece.hpp"

namespace geo::gpu {
namespace {

constexpr std::size_t bytes_per_task = std::size_t{4} << 20;

std::size_t bytes_on_device(const BlockRequest& request) { return aligned(request.raster->layout().block_bytes()); }

/// The blocks that the cache takes share one allocation, and the others another, which is freed sooner.
void allocate_values(std::span<BlockRequest> requests, const Device& device) {
  for (const bool is_cached : {false, true}) {
    std::size_t bytes = 0;
    for (const BlockRequest& request : requests) bytes += request.is_cached == is_cached ? bytes_on_device(request) : 0;
    const std::shared_ptr<std::uint8_t> memory = device.allocate_shared(bytes);
    std::uint8_t* next = memory.get();
    for (const BlockRequest& request : requests) {
      if (request.is_cached != is_cached) continue;
      *request.values = BlockValues(memory, next);
      next += bytes_on_device(request);
    }
  }
}

void decode_rest_on_host(const Decoding& part, const Device& device) {
  std::vector<int> blocks;
  std::vector<std::uint8_t*> targets;
  for (std::size_t position = 0; position < part.blocks.size(); ++position) {
    if (part.is_done[position]) continue;
    blocks.push_back(part.blocks[position]);
    targets.push_back(part.targets[position]);
  }
  if (blocks.empty()) return;
  const std::size_t block_bytes = part.raster->layout().block_bytes();
  Buffer<std::uint8_t> values(blocks.size() * block_bytes);
  std::vector<std::uint8_t*> on_host;
  for (std::size_t i = 0; i < blocks.size(); ++i) on_host.push_back(&values[i * block_bytes]);
  part.raster->decode(blocks, on_host);

  const auto stream = device.borrow_stream();
  Stream::Copier copier(*stream);
  for (std::size_t i = 0; i < blocks.size(); ++i) copier.copy(targets[i], {on_host[i], block_bytes});
  copier.finish();
}

}  // namespace

void decode_blocks(std::span<BlockRequest> requests, const Device& device, Jpeg2000Decoder& jpeg_2000) {
  allocate_values(requests, device);
  const std::vector<std::span<BlockRequest>> tasks = by_raster(requests, bytes_per_task);
  std::vector<Decoding> parts(tasks.size());
  parallel_each(tasks.size(), [&](std::size_t index) {
    const std::span<BlockRequest> task = tasks[index];
    parts[index] = {
        task[0].raster, task[0].raster->codec(), blocks_of(task), {}, std::vector<std::uint8_t>(task.size())};
    for (const BlockRequest& request : task)
      parts[index].targets.push_back(const_cast<std::uint8_t*>(request.values->get()));
  });
  inflate_blocks(parts, device);
  jpeg_2000.decode(parts);
  parallel_each(parts.size(), [&](std::size_t index) { decode_rest_on_host(parts[index], device); });
}

}  // namespace geo::gpu
