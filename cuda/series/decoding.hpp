#pragma once

// From a file's blocks to their values in device memory. Each decoder takes what it can, and the CPU does the rest.

#include <condition_variable>

#include "cuda/runtime.hpp"
#include "geo/core/block_cache.hpp"

namespace geo::gpu {

/// Some blocks of one raster.
struct Decoding {
  const StoredRaster* raster = nullptr;
  Codec codec;
  std::vector<int> blocks;
  std::vector<std::uint8_t*> targets;  ///< on the device
  std::vector<std::uint8_t> is_done;
};

/// Inflates the DEFLATE blocks with nvCOMP. It checks each against its zlib checksum, which nvCOMP does not.
void inflate_blocks(std::span<Decoding> all, const Device& device);

/// Decodes the tiles of JPEG 2000 with nvJPEG2000. Any threads may use it at once.
class Jpeg2000Decoder {
 public:
  explicit Jpeg2000Decoder(const Device& device);
  Jpeg2000Decoder(const Jpeg2000Decoder&) = delete;
  Jpeg2000Decoder& operator=(const Jpeg2000Decoder&) = delete;
  ~Jpeg2000Decoder();

  void decode(std::span<Decoding> all);

 private:
  class Lane;

  bool decode_tile(const Decoding& part, std::size_t position, std::span<const std::uint8_t> coded);

  const Device& device_;
  std::mutex mutex_;
  std::condition_variable lane_is_free_;
  void* handle_ = nullptr;
  std::vector<std::unique_ptr<Lane>> idle_;
  int busy_ = 0;
};

/// Sets the values of each request, and returns when they are on the device.
void decode_blocks(std::span<BlockRequest> requests, const Device& device, Jpeg2000Decoder& jpeg_2000);

}  // namespace geo::gpu
