#include "geo/core/buffer.hpp"

#include <algorithm>
#include <atomic>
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
/// A request that finds none first gives some back to the system, so that waiting blocks raise the peak by no more than
/// a half. With no such slack, stages that want other sizes keep driving each other's blocks out.
/// Plain malloc makes a classification on the GPU 8% slower from file to file. TBB's allocator is as quick as this,
/// but overruns --memory: 461 MiB in the run above.
class Spares {
 public:
  std::atomic<bool> has_slack = true;

  void* take(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    used_bytes_ += bytes;
    peak_bytes_ = std::max(peak_bytes_, used_bytes_);
    if (const auto same = std::ranges::find(blocks_, bytes, &std::span<char>::size); same != blocks_.end()) {
      char* memory = same->data();
      blocks_.erase(same);
      waiting_bytes_ -= bytes;
      return memory;
    }
    shrink_to(peak_bytes_ + (has_slack ? peak_bytes_ / 2 : 0) - used_bytes_);
    return nullptr;
  }

  void release() {
    const std::scoped_lock lock(mutex_);
    shrink_to(0);
    peak_bytes_ = used_bytes_;
  }

  void keep(void* memory, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    blocks_.emplace_back(static_cast<char*>(memory), bytes);
    used_bytes_ -= bytes;
    waiting_bytes_ += bytes;
  }

 private:
  void shrink_to(std::size_t bytes) {
    for (; waiting_bytes_ > bytes; blocks_.pop_front()) {
      platform::unmap_pages(blocks_[0].data(), blocks_[0].size());
      waiting_bytes_ -= blocks_[0].size();
    }
  }

  std::mutex mutex_;
  std::deque<std::span<char>> blocks_;  // the oldest first
  std::size_t waiting_bytes_ = 0;
  std::size_t used_bytes_ = 0;
  std::size_t peak_bytes_ = 0;  // of those in use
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

void keep_spare_memory_within_peak() { spares().has_slack = false; }

void release_spare_memory() {
  spares().release();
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
