// GDAL spends a quarter of its time on such a block outside libdeflate: libtiff adds up the differences one value at a
// time, and the block is then copied twice.

#include <libdeflate.h>

#include <cstring>

#include "geo/core/error.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/raster/byte_ranges.hpp"
#include "geo/io/raster/coded_blocks.hpp"
#include "geo/io/remote.hpp"
#include "geo/io/tiff.hpp"

namespace geo::io {
namespace {

class DeflateBlocks final : public CodedBlocks {
 public:
  DeflateBlocks(const std::string& path, Codec codec, std::vector<ByteRange> ranges)
      : file_(path), codec_(codec), ranges_(std::move(ranges)) {}

  Codec codec() const override { return codec_; }
  std::size_t coded_bytes(int block) const override { return ranges_[block].size; }

  void fetch(std::span<const int> blocks, const StoredRaster::UseCoded& use) const override {
    std::vector<ByteRange> wanted;
    wanted.reserve(blocks.size());
    for (const int block : blocks) wanted.push_back(ranges_[block]);
    file_.read(wanted, use);
  }

 private:
  ByteRanges file_;
  Codec codec_;
  std::vector<ByteRange> ranges_;
};

/// Each value becomes the sum of itself and of those that lie a multiple of `step` before it.
template <class T>
void add_up(T* values, std::size_t start, std::size_t count, std::size_t step) {
  constexpr std::size_t widest_in_registers = 8;
  if (step > widest_in_registers) {
    for (std::size_t i = std::max(start, step); i < count; ++i) values[i] += values[i - step];
    return;
  }
  for (std::size_t first = std::max(start, step); first < std::max(start, step) + step; ++first) {
    T sum = values[first - step];
    for (std::size_t i = first; i < count; i += step) values[i] = sum += values[i];
  }
}

/// The same with a step of 1, eight values at a time.
void add_up_neighbours(std::uint16_t* values, std::size_t count) {
  using Eight = std::uint16_t __attribute__((vector_size(16)));
  constexpr Eight none{};
  Eight before{};
  std::size_t done = 0;
  for (; done + 8 <= count; done += 8) {
    Eight sums;
    std::memcpy(&sums, values + done, sizeof sums);
    sums += __builtin_shufflevector(none, sums, 7, 8, 9, 10, 11, 12, 13, 14);
    sums += __builtin_shufflevector(none, sums, 6, 7, 8, 9, 10, 11, 12, 13);
    sums += __builtin_shufflevector(none, sums, 4, 5, 6, 7, 8, 9, 10, 11);
    const Eight total = __builtin_shufflevector(sums, sums, 7, 7, 7, 7, 7, 7, 7, 7);
    sums += before;
    before += total;
    std::memcpy(values + done, &sums, sizeof sums);
  }
  add_up(values, done, count, 1);
}

/// TIFF's predictor for floats sorts a row's bytes by their weight, the heaviest first, and takes their differences.
void undo_float_differences(std::uint8_t* row, const BlockLayout& layout) {
  const std::size_t size = size_of(layout.type);
  const std::size_t count = layout.row_bytes() / size;
  add_up(row, 0, layout.row_bytes(), layout.samples);
  const std::vector<std::uint8_t> sorted(row, row + layout.row_bytes());
  for (std::size_t byte = 0; byte < size; ++byte) {
    const std::uint8_t* from = &sorted[(size - 1 - byte) * count];
    for (std::size_t i = 0; i < count; ++i) row[i * size + byte] = from[i];
  }
}

void undo_differences(std::uint8_t* row, const BlockLayout& layout) {
  if (!is_integer(layout.type)) return undo_float_differences(row, layout);
  const std::size_t count = static_cast<std::size_t>(layout.block.width) * layout.samples;
  if (size_of(layout.type) == 1) return add_up(row, 0, count, layout.samples);
  if (size_of(layout.type) == 4) return add_up(reinterpret_cast<std::uint32_t*>(row), 0, count, layout.samples);
  auto* words = reinterpret_cast<std::uint16_t*>(row);
  if (layout.samples == 1) return add_up_neighbours(words, count);
  add_up(words, 0, count, layout.samples);
}

}  // namespace

std::unique_ptr<CodedBlocks> find_deflate_blocks(const std::string& path, const RasterInfo& raster,
                                                 const BlockLayout& layout, int first_plane, int planes) {
  const GdalSettings settings;
  bool failed = false;
  const Tiff tiff = open_tiff(as_file_name(path), failed);
  if (!tiff || !is_stored_as(tiff.get(), raster, layout.samples)) return nullptr;
  const auto word = [&](std::uint32_t tag) { return tag_value<std::uint16_t>(tiff.get(), tag); };
  if (word(TIFFTAG_COMPRESSION) != COMPRESSION_ADOBE_DEFLATE && word(TIFFTAG_COMPRESSION) != COMPRESSION_DEFLATE)
    return nullptr;
  const bool is_differenced = word(TIFFTAG_PREDICTOR) != PREDICTOR_NONE;
  const int usual_predictor = is_integer(layout.type) ? PREDICTOR_HORIZONTAL : PREDICTOR_FLOATINGPOINT;
  if (is_differenced && word(TIFFTAG_PREDICTOR) != usual_predictor) return nullptr;
  if (TIFFIsByteSwapped(tiff.get()) || word(TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB) return nullptr;

  std::vector<ByteRange> ranges(static_cast<std::size_t>(layout.count()) * planes);
  const std::size_t first = static_cast<std::size_t>(layout.count()) * first_plane;
  // No coder doubles a block, so a size that says so is not believed.
  const std::size_t most_bytes = 2 * layout.block_bytes() + 1024;
  for (std::size_t block = 0; block < ranges.size(); ++block) {
    const std::uint64_t size = TIFFGetStrileByteCount(tiff.get(), first + block);
    const std::uint64_t offset = TIFFGetStrileOffset(tiff.get(), first + block);
    if (offset > 0 && size <= most_bytes) ranges[block] = {offset, size};
  }
  if (failed) return nullptr;
  const Codec codec{Codec::Kind::deflate, is_differenced, !TIFFIsTiled(tiff.get())};
  return std::make_unique<DeflateBlocks>(path, codec, std::move(ranges));
}

void inflate_block(const std::string& path, std::span<const std::uint8_t> coded, const BlockLayout& layout, Codec codec,
                   int block, std::uint8_t* values) {
  const Window place = layout.window_of(block);
  const int rows = codec.has_short_strips ? place.height : layout.block.height;
  const Handle<libdeflate_decompressor*, libdeflate_free_decompressor> inflater(libdeflate_alloc_decompressor());
  if (!inflater) throw std::bad_alloc();
  // Some programs write the last strip as tall as the others.
  std::size_t inflated = 0;
  const libdeflate_result result =
      libdeflate_zlib_decompress(inflater.get(), coded.data(), coded.size(), values, layout.block_bytes(), &inflated);
  if (result != LIBDEFLATE_SUCCESS || inflated < rows * layout.row_bytes())
    throw UnreadableError("{} is truncated or damaged: its block at column {} and row {} does not inflate", path,
                          place.col, place.row);
  if (codec.is_differenced) {
    for (int row = 0; row < rows; ++row) undo_differences(values + row * layout.row_bytes(), layout);
  }
}

}  // namespace geo::io
