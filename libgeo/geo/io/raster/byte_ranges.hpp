#pragma once

#include <cpl_vsi.h>

#include <functional>
#include <mutex>
#include <span>
#include <string>

#include "geo/core/handle.hpp"

namespace geo::io {

struct ByteRange {
  std::uint64_t offset = 0;
  std::size_t size = 0;
};

/// Reads parts of a file through GDAL's file systems, for any threads at once. Mostly it holds no descriptor between
/// calls, since a series has thousands of files.
class ByteRanges {
 public:
  explicit ByteRanges(const std::string& path);

  /// Calls `use` with the position of each range among `ranges`, and its bytes. It passes over those that are empty or
  /// cannot be read. Ranges that follow each other in the file are read together.
  using Use = std::function<void(std::size_t position, std::span<const std::uint8_t> bytes)>;
  void read(std::span<const ByteRange> ranges, const Use& use) const;

 private:
  using File = Handle<VSILFILE*, VSIFCloseL>;

  bool read_into(File& file, std::uint64_t offset, std::span<std::uint8_t> bytes) const;

  std::string path_;
  bool is_on_server_;
  // A member that its zip compresses is inflated from its start whenever it is opened, so that one stays open.
  bool stays_open_;
  mutable std::mutex mutex_;
  mutable File kept_;
};

}  // namespace geo::io
