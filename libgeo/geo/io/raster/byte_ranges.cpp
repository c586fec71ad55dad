#include "geo/io/raster/byte_ranges.hpp"

#include <bit>

#include "geo/core/buffer.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/remote.hpp"
#include "geo/io/zip.hpp"

namespace geo::io {

ByteRanges::ByteRanges(const std::string& path)
    : path_(as_file_name(path)),
      is_on_server_(is_remote(path_) && !is_in_archive(path_)),
      stays_open_(is_deflated(path_)) {}

bool ByteRanges::read_into(File& file, std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  const GdalErrors errors;
  std::unique_lock lock(mutex_, std::defer_lock);
  if (stays_open_) lock.lock();
  File& open = stays_open_ ? kept_ : file;
  if (!open) open.reset(VSIFOpenL(path_.c_str(), "rb"));
  constexpr std::size_t cached_anyway = 1 << 14;
  if (open && is_on_server_ && bytes.size() > cached_anyway) {
    // GDAL reads one range through a small cache, from which other threads would drive it before it is copied. It asks
    // for two that touch in one request, and past that cache.
    const std::size_t half = bytes.size() / 2;
    void* targets[] = {bytes.data(), bytes.data() + half};
    const vsi_l_offset offsets[] = {offset, offset + half};
    const std::size_t sizes[] = {half, bytes.size() - half};
    return VSIFReadMultiRangeL(2, targets, offsets, sizes, open.get()) == 0 && !errors.failed();
  }
  if (!open || VSIFSeekL(open.get(), offset, SEEK_SET) != 0) return false;
  return VSIFReadL(bytes.data(), 1, bytes.size(), open.get()) == bytes.size() && !errors.failed();
}

void ByteRanges::read(std::span<const ByteRange> ranges, const Use& use) const {
  constexpr std::size_t widest_gap = 16;  // a cloud-optimised GeoTIFF has a few bytes round each block
  const std::size_t enough_at_once = is_on_server_ ? 1 << 22 : 1 << 20;
  File file;
  Buffer<std::uint8_t> bytes;
  for (std::size_t first = 0, end = 0; first < ranges.size(); first = end) {
    const std::uint64_t start = ranges[first].offset;
    std::uint64_t stop = start + ranges[first].size;
    for (end = first + 1; end < ranges.size() && stop - start < enough_at_once; ++end) {
      if (ranges[end].offset < stop || ranges[end].offset > stop + widest_gap) break;
      stop = ranges[end].offset + ranges[end].size;
    }
    // The pool has a block ready only for a size that has been asked for before.
    if (bytes.size() < stop - start) bytes = Buffer<std::uint8_t>(std::bit_ceil(stop - start));
    if (stop == start || !read_into(file, start, std::span(bytes).first(stop - start))) continue;
    for (std::size_t position = first; position < end; ++position) {
      const ByteRange& range = ranges[position];
      if (range.size > 0) use(position, std::span(bytes).subspan(range.offset - start, range.size));
    }
  }
}

}  // namespace geo::io
