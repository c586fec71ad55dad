#include "geo/platform/memory.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <new>

namespace geo::platform {

void* map_pages(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  // The planes of a tile are mapped side by side, and then share huge pages.
  if (bytes >= huge_page / 4) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void unmap_pages(void* memory, std::size_t bytes) noexcept { munmap(memory, bytes); }

void trim_heap() { malloc_trim(0); }

void return_large_blocks_at_once() {
  constexpr int large = 4 << 20;
  mallopt(M_MMAP_THRESHOLD, large);
  mallopt(M_TRIM_THRESHOLD, 2 * large);
}

}  // namespace geo::platform
