#pragma once

#include <future>
#include <list>
#include <map>
#include <mutex>
#include <vector>

#include "geo/core/stored_raster.hpp"

namespace geo {

/// A block that a window needs.
struct BlockRequest {
  const StoredRaster* raster = nullptr;
  int block = 0;
  bool is_shared = false;  ///< a neighbouring window will need it too
  BlockValues* values = nullptr;
  bool is_cached = false;  ///< the cache sets this, for the decoder
};

/// Decoded blocks that are needed again: by the next windows, or by the next pass. Any threads may use it at once.
class BlockCache {
 public:
  struct Room {
    std::size_t for_windows = 0;    ///< the blocks that were used longest ago make way
    std::size_t for_next_pass = 0;  ///< the first blocks stay, since that pass will begin with them too
  };
  using Decode = std::function<void(std::span<BlockRequest>)>;

  /// What the pass before has left for this one stays until it is used.
  void begin_pass(Room room);

  /// Tells the rasters to expect those that it does not have.
  void announce(std::span<const BlockRequest> requests);

  /// Sets the values of each request. `decode` gets those that no thread has, or is at work on, in the same order.
  void obtain(std::span<const BlockRequest> requests, const Decode& decode);

 private:
  using Key = std::pair<const StoredRaster*, int>;
  using Future = std::shared_future<BlockValues>;
  struct Recent {
    Key key;
    Future values;
  };

  /// Not valid if it has no such block.
  Future find(const BlockRequest& request);
  bool add(const BlockRequest& request, const Future& values);

  std::mutex mutex_;
  Room room_;
  std::map<Key, Future> kept_;
  std::size_t kept_bytes_ = 0;
  std::list<Recent> recent_;  // the oldest first
  std::map<Key, std::list<Recent>::iterator> recent_by_key_;
  std::size_t recent_bytes_ = 0;
};

}  // namespace geo
