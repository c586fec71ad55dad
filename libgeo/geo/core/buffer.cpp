#include "geo/core/buffer.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <span>

#include "geo/platform/memory.hpp"

namespace geo {
namespace {

// Smaller blocks come from `new`. glibc keeps what each thread frees for that thread, so with a threshold of 2 MB the
// band planes of a run on 16 threads took it to 606 MiB under --memory 256, and with this one to 265 MiB.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr std::size_t smallest_mapping = ~std::size_t{0};  // the sanitizers watch only what `new` gives
#else
constexpr std::size_t smallest_mapping = std::size_t{32} << 10;
#endif

std::size_t whole_pages(std::size_t bytes) {
  const std::size_t unit = bytes < platform::huge_page ? platform::small_page : platform::huge_page;
  return (bytes + unit - 1) / unit * unit;
}

/// Freed blocks wait here for the next tile, which wants the same sizes: fresh pages cost as much as a quick filter.
/// A request that finds none first gives as much back to the system, so waiting blocks never raise the peak.
/// Plain malloc makes a classification on the GPU 8% slower from file to file. TBB's allocator is as quick as this,
/// but overruns --memory: 461 MiB in the run above.
class Spares {
 public:
  void* take(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (const auto same = std::ranges::find(blocks_, bytes, &std::span<char>::size); same != blocks_.end()) {
      char* memory = same->data();
      blocks_.erase(same);
      return memory;
    }
    for (std::size_t freed = 0; freed < bytes && !blocks_.empty(); blocks_.pop_front()) {
      platform::unmap_pages(blocks_[0].data(), blocks_[0].size());
      freed += blocks_[0].size();
    }
    return nullptr;
  }

  void keep(void* memory, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    blocks_.emplace_back(static_cast<char*>(memory), bytes);
  }

 private:
  std::mutex mutex_;
  std::deque<std::span<char>> blocks_;  // the oldest first
};

/// Never destroyed, since a static buffer may be freed later.
Spares& spares() {
  static auto* all = new Spares;
  return *all;
}

}  // namespace

void* allocate_pages(std::size_t bytes) {
  if (bytes < smallest_mapping) return ::operator new(bytes, cache_line);
  if (void* spare = spares().take(whole_pages(bytes))) return spare;
  return platform::map_pages(whole_pages(bytes));
}

void release_spare_memory() {
  spares().take(~std::size_t{0});
  platform::trim_heap();
}

void free_pages(void* memory, std::size_t bytes) noexcept {
  if (bytes < smallest_mapping) {
    ::operator delete(memory, cache_line);
  } else {
    spares().keep(memory, whole_pages(bytes));
  }
}

}  // namespace geo
