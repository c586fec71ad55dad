#include "geo/core/block_cache.hpp"

namespace geo {

void BlockCache::begin_pass(Room room) {
  const std::scoped_lock lock(mutex_);
  room_ = room;
}

BlockCache::Future BlockCache::find(const BlockRequest& request) {
  const Key key{request.raster, request.block};
  if (const auto recent = recent_by_key_.find(key); recent != recent_by_key_.end()) {
    recent_.splice(recent_.end(), recent_, recent->second);
    return recent->second->values;
  }
  const auto kept = kept_.find(key);
  if (kept == kept_.end()) return {};
  Future values = kept->second;
  if (room_.for_next_pass > 0) return values;
  kept_.erase(kept);
  kept_bytes_ -= request.raster->layout().block_bytes();
  add(request, values);
  return values;
}

bool BlockCache::add(const BlockRequest& request, const Future& values) {
  const Key key{request.raster, request.block};
  const std::size_t bytes = request.raster->layout().block_bytes();
  if (kept_bytes_ + bytes <= room_.for_next_pass) {
    kept_.emplace(key, values);
    kept_bytes_ += bytes;
    return true;
  }
  if (!request.is_shared || bytes > room_.for_windows) return false;
  for (; recent_bytes_ + bytes > room_.for_windows; recent_.pop_front()) {
    recent_bytes_ -= recent_.front().key.first->layout().block_bytes();
    recent_by_key_.erase(recent_.front().key);
  }
  recent_by_key_[key] = recent_.insert(recent_.end(), {key, values});
  recent_bytes_ += bytes;
  return true;
}

void BlockCache::announce(std::span<const BlockRequest> requests) {
  std::map<const StoredRaster*, std::vector<int>> missing;
  std::unique_lock lock(mutex_);
  for (const BlockRequest& request : requests) {
    const Key key{request.raster, request.block};
    if (!kept_.contains(key) && !recent_by_key_.contains(key)) missing[request.raster].push_back(request.block);
  }
  lock.unlock();
  for (const auto& [raster, blocks] : missing) raster->expect(blocks);
}

void BlockCache::obtain(std::span<const BlockRequest> requests, const Decode& decode) {
  std::vector<BlockRequest> missing;
  std::vector<std::promise<BlockValues>> promises;  // one for each of those
  std::vector<std::pair<BlockValues*, Future>> found;
  std::unique_lock lock(mutex_);
  for (const BlockRequest& request : requests) {
    if (Future values = find(request); values.valid()) {
      found.emplace_back(request.values, std::move(values));
    } else {
      missing.emplace_back(request).is_cached = add(request, promises.emplace_back().get_future());
    }
  }
  lock.unlock();

  // Each thread keeps its promises before it waits for another's, so none waits for ever.
  try {
    if (!missing.empty()) decode(missing);
  } catch (...) {
    for (std::promise<BlockValues>& promise : promises) promise.set_exception(std::current_exception());
    throw;
  }
  for (std::size_t i = 0; i < missing.size(); ++i) promises[i].set_value(*missing[i].values);
  for (const auto& [target, values] : found) *target = values.get();
}

}  // namespace geo
