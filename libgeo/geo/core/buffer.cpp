#include "geo/core/buffer.hpp"

#include <sys/mman.h>

namespace geo {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::align_val_t cache_line{64};

std::size_t whole_pages(std::size_t bytes) { return (bytes + huge_page - 1) / huge_page * huge_page; }

}  // namespace

void* allocate_pages(std::size_t bytes) {
  if (bytes < huge_page) return ::operator new(bytes, cache_line);
  void* memory = mmap(nullptr, whole_pages(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  madvise(memory, whole_pages(bytes), MADV_HUGEPAGE);
  return memory;
}

void free_pages(void* memory, std::size_t bytes) noexcept {
  if (bytes < huge_page) {
    ::operator delete(memory, cache_line);
  } else {
    munmap(memory, whole_pages(bytes));
  }
}

}  // namespace geo
