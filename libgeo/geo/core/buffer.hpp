#pragma once

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace geo {

constexpr std::align_val_t cache_line{64};

/// Asks for memory that will be read soon. It need not exist. Unless this is inlined, g++ drops it as having no effect.
[[gnu::always_inline]] inline void fetch_ahead(const void* memory, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += static_cast<std::size_t>(cache_line))
    __builtin_prefetch(static_cast<const char*>(memory) + at, 0, 2);
}

void* allocate_pages(std::size_t bytes);
void free_pages(void* memory, std::size_t bytes) noexcept;

/// From now on, in the whole process, freed memory that waits for reuse never raises the peak. That costs page faults.
void keep_spare_memory_within_peak();

/// Gives freed memory back to the system. Call it between stages that want blocks of different sizes.
void release_spare_memory();

/// Leaves new elements uninitialised, and takes blocks from a pool that all threads share, the large ones as huge
/// pages: tiles come and go by the hundred megabytes, and would otherwise spend much of their time in page faults.
template <class T>
struct BulkAllocator {
  using value_type = T;

  BulkAllocator() = default;
  template <class U>
  explicit BulkAllocator(const BulkAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_pages(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept { free_pages(memory, count * sizeof(T)); }
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const BulkAllocator&) const = default;
};

template <class T>
using Buffer = std::vector<T, BulkAllocator<T>>;

/// Leaves new elements uninitialised too, but takes its blocks from malloc, which gives a thread the block that it
/// freed last. That one is still in the core's cache, and a block from the shared pool is not.
template <class T>
struct ScratchAllocator : BulkAllocator<T> {
  using BulkAllocator<T>::BulkAllocator;

  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), cache_line)); }
  void deallocate(T* memory, std::size_t /*count*/) noexcept { ::operator delete(memory, cache_line); }
};

/// Working memory for one piece of a parallel loop.
template <class T>
using Scratch = std::vector<T, ScratchAllocator<T>>;

}  // namespace geo
