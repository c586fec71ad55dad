#include <atomic>
#include <future>

#include "cuda/series/decoding.hpp"
#include "cuda/series/libraries.hpp"
#include "geo/core/cancel.hpp"

namespace geo::gpu {
namespace {

/// One tile keeps only a small part of the GPU busy. The lanes mostly wait, so they are not counted as threads.
constexpr int most_lanes = 32;

}  // namespace

/// What decodes one tile at a time.
class Jpeg2000Decoder::Lane {
 public:
  explicit Lane(void* handle) : handle_(handle) {
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    check(cudaEventCreateWithFlags(&done_, cudaEventBlockingSync | cudaEventDisableTiming));
    is_usable_ = nvjpeg2000()->make_state(handle, &state_) == 0 && nvjpeg2000()->make_parsed(&parsed_) == 0;
  }
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane() {
    if (parsed_) nvjpeg2000()->free_parsed(parsed_);
    if (state_) nvjpeg2000()->free_state(state_);
    cudaEventDestroy(done_);
    cudaStreamDestroy(stream_);
  }

  bool decode(std::span<const std::uint8_t> coded, int tile, const BlockLayout& layout, void* target) {
    if (!is_usable_ || nvjpeg2000()->parse(handle_, coded.data(), coded.size(), 0, 0, parsed_) != 0) return false;
    std::size_t pitch = layout.row_bytes();
    using Image = Nvjpeg2000::Image;
    Image image{&target, &pitch, layout.type == PixelType::uint8 ? Image::uint8 : Image::uint16, 1};
    const int status = nvjpeg2000()->decode_tile(handle_, state_, parsed_, nullptr, tile, 0, &image, stream_);
    check(cudaEventRecord(done_, stream_));
    check(cudaEventSynchronize(done_));
    return status == 0;
  }

 private:
  void* handle_;
  cudaStream_t stream_ = nullptr;
  cudaEvent_t done_ = nullptr;
  void* state_ = nullptr;
  void* parsed_ = nullptr;
  bool is_usable_ = false;
};

Jpeg2000Decoder::Jpeg2000Decoder(const Device& device) : device_(device) {}

Jpeg2000Decoder::~Jpeg2000Decoder() {
  idle_.clear();
  if (handle_) nvjpeg2000()->free_handle(handle_);
}

bool Jpeg2000Decoder::decode_tile(const Decoding& part, std::size_t position, std::span<const std::uint8_t> coded) {
  std::unique_ptr<Lane> lane;
  std::unique_lock lock(mutex_);
  if (!handle_) {
    if (nvjpeg2000()->make_handle(&handle_) != 0) return false;
    // Each time that a lane's memory has to grow, the whole GPU waits.
    constexpr std::size_t padding = std::size_t{2} << 20;
    nvjpeg2000()->pad_device_memory(padding, handle_);
    nvjpeg2000()->pad_pinned_memory(padding, handle_);
  }
  lane_is_free_.wait(lock, [&] { return busy_ < most_lanes; });
  ++busy_;
  if (!idle_.empty()) {
    lane = std::move(idle_.back());
    idle_.pop_back();
  }
  lock.unlock();

  bool is_decoded = false;
  std::exception_ptr failure;
  try {
    if (!lane) lane = std::make_unique<Lane>(handle_);
    is_decoded = lane->decode(coded, part.blocks[position], part.raster->layout(), part.targets[position]);
  } catch (...) {
    failure = std::current_exception();
  }

  lock.lock();
  --busy_;
  if (is_decoded) idle_.push_back(std::move(lane));  // a failure may have spoilt its state
  lane_is_free_.notify_one();
  if (failure) std::rethrow_exception(failure);
  return is_decoded;
}

void Jpeg2000Decoder::decode(std::span<Decoding> all) {
  std::vector<std::pair<Decoding*, std::size_t>> tiles;
  for (Decoding& part : all) {
    if (part.codec.kind != Codec::Kind::jpeg_2000) continue;
    for (std::size_t position = 0; position < part.blocks.size(); ++position) tiles.emplace_back(&part, position);
  }
  if (tiles.empty() || !nvjpeg2000()) return;

  std::atomic<std::size_t> next = 0;
  const auto work = [&, cancel = CancelScope::current()] {
    const CancelScope scope(cancel);
    check(cudaSetDevice(device_.index()));
    for (std::size_t index = next++; index < tiles.size(); index = next++) {
      throw_if_cancelled();
      Decoding& part = *tiles[index].first;
      const std::size_t position = tiles[index].second;
      part.raster->fetch({&part.blocks[position], 1}, [&](std::size_t, std::span<const std::uint8_t> coded) {
        part.is_done[position] = decode_tile(part, position, coded);
      });
    }
  };
  std::vector<std::future<void>> workers(std::min<std::size_t>(most_lanes, tiles.size()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace geo::gpu
