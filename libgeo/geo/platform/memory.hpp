#pragma once

#include <cstddef>

namespace geo::platform {

constexpr std::size_t small_page = std::size_t{4} << 10;
constexpr std::size_t huge_page = std::size_t{2} << 20;

/// Fresh pages, which are huge ones if `bytes` fills one. Throws `std::bad_alloc` if there are none.
void* map_pages(std::size_t bytes);
void unmap_pages(void* memory, std::size_t bytes) noexcept;

/// Has malloc give back to the system what it keeps of freed blocks.
void trim_heap();

/// From now on malloc gives large blocks back to the system as they are freed, in the whole process. Left to itself it
/// keeps those of up to 32 MiB for each thread, and the strips that GDAL decodes can be that large.
void return_large_blocks_at_once();

}  // namespace geo::platform
