#pragma once

#include <future>
#include <map>

#include "geo/io/raster/coded_blocks.hpp"

namespace geo::io {

/// The coded blocks of a file on a server, fetched before they are needed. A request takes as long for one small block
/// as for a megabyte of them, and a window needs hundreds of files.
class Downloads {
 public:
  /// `find_blocks` is called on other threads, and may give null.
  Downloads(const BlockLayout& layout, std::function<const CodedBlocks*()> find_blocks);
  Downloads(const Downloads&) = delete;
  Downloads& operator=(const Downloads&) = delete;
  ~Downloads();

  /// From now on, what follows the blocks that are expected is fetched too, within these pixels of the file. They may
  /// be none.
  void read_ahead_in(const Window& pixels);
  /// Begins to fetch the blocks of one window.
  void expect(std::span<const int> blocks);
  /// Waits for a block, and then forgets it. None unless it was expected; empty if it could not be read.
  std::optional<std::vector<std::uint8_t>> take(int block);

 private:
  struct Request {
    std::vector<int> blocks;
    std::vector<std::vector<std::uint8_t>> bytes;
    std::shared_future<void> done;
  };

  void add_new(const Window& blocks, std::vector<int>& wanted) const;
  void start(std::span<const int> blocks);

  BlockLayout layout_;
  std::function<const CodedBlocks*()> find_blocks_;
  std::mutex mutex_;
  Window ahead_;  // in blocks
  std::vector<bool> was_started_;
  std::map<int, std::shared_ptr<Request>> waiting_;
  std::vector<std::shared_future<void>> under_way_;
  std::atomic<bool> is_abandoned_ = false;
};

}  // namespace geo::io
