#include "geo/io/raster/cube_cache.hpp"

#include "geo/core/parallel.hpp"
#include "geo/io/library.hpp"

namespace geo::io {

void CubeCache::set_capacity(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  capacity_ = bytes;
}

std::shared_ptr<CubeCache::Piece> CubeCache::find_or_add(const Key& key, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = by_key_.find(key); found != by_key_.end()) {
    held_.splice(held_.begin(), held_, found->second);
    return held_.front().piece;
  }
  while (!held_.empty() && held_bytes_ + bytes > capacity_) {
    held_bytes_ -= held_.back().bytes;
    by_key_.erase(held_.back().key);
    held_.pop_back();
  }
  held_bytes_ += bytes;
  held_.push_front({key, bytes, std::make_shared<Piece>()});
  by_key_[key] = held_.begin();
  return held_.front().piece;
}

void CubeCache::set_reads_once(bool once) {
  const std::scoped_lock lock(mutex_);
  reads_once_ = once;
  for (Held& held : held_) held.read_bytes = 0;
}

void CubeCache::count_as_read(const Key& key, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find(key);
  if (!reads_once_ || found == by_key_.end()) return;
  Held& held = *found->second;
  held.read_bytes += bytes;
  if (held.read_bytes < held.bytes) return;
  held_bytes_ -= held.bytes;
  held_.erase(found->second);
  by_key_.erase(found);
}

CubeDecoder CubeCache::take_decoder(const Cube* cube) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(idle_decoders_, cube, [](const auto& idle) { return idle.first; });
  if (found == idle_decoders_.end()) return {};
  CubeDecoder decoder = std::move(found->second);
  idle_decoders_.erase(found);
  return decoder;
}

void CubeCache::keep_decoder(const Cube* cube, CubeDecoder decoder) {
  const int most_decoders = 24 + 2 * thread_count();  // an open NetCDF file takes nearly 1 MB
  const std::scoped_lock lock(mutex_);
  idle_decoders_.emplace_back(cube, std::move(decoder));
  if (std::ssize(idle_decoders_) > std::min(most_decoders, most_open_files())) idle_decoders_.pop_front();
}

}  // namespace geo::io
