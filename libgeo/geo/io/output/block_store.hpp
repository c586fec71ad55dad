#pragma once

#include <future>
#include <string>
#include <vector>

#include "geo/core/window.hpp"
#include "geo/io/tiff.hpp"

namespace geo::io {

struct CompressedBlock {
  Window window;
  int band = 0;
  std::vector<std::uint8_t> bytes;
};

/// Adds blocks that are compressed already to a tiled GeoTIFF that has none yet, which GDAL has no call for.
/// A failure is an `OutputError` that speaks of `name`.
class BlockStore {
 public:
  BlockStore(const std::string& path, std::string name);
  BlockStore(const BlockStore&) = delete;
  BlockStore& operator=(const BlockStore&) = delete;

  /// They are written in order on another thread, while the caller compresses the next.
  void add(std::vector<CompressedBlock> blocks);

  /// The file is whole only if this returns.
  void finish();

 private:
  void check(bool succeeded) const;

  std::string name_;
  bool failed_ = false;
  Tiff tiff_;
  std::future<void> writing_;  // the last member, so that it is waited for before the others go
};

}  // namespace geo::io
