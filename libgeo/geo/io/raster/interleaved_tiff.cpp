#include "geo/io/raster/interleaved_tiff.hpp"

#include "geo/core/parallel.hpp"
#include "geo/io/raster/checked_blocks.hpp"
#include "geo/io/tiff.hpp"

namespace geo::io {
namespace {

/// So many pixels stay in the processor's cache while each band is taken from them.
constexpr int run_pixels = 256;
constexpr std::size_t values_per_task = 1 << 21;

template <class T>
void copy_band(const T* __restrict from, std::size_t stride, int count, T* __restrict to) {
#pragma GCC unroll 8
  for (int i = 0; i < count; ++i) to[i] = from[i * stride];
}

}  // namespace

struct InterleavedTiff::State {
  const RasterInfo& raster;
  const CheckedBlocks* checked;
  bool failed = false;
  Tiff tiff;
  std::optional<Plane> values;  // of one block
  std::optional<std::uint32_t> decoded;

  bool decode(std::uint32_t block) {
    if (decoded == block) return true;
    decoded.reset();
    failed = false;
    if (TIFFGetStrileByteCount(tiff.get(), block) == 0) return false;
    if (!values) values.emplace(raster.bands[0].type, raster.bands.size() * raster.block.width * raster.block.height);
    const auto read = TIFFIsTiled(tiff.get()) ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    const bool is_inflated = checked && checked->decode(static_cast<int>(block), values->bytes().data());
    if (!is_inflated && (read(tiff.get(), block, values->bytes().data(), std::ssize(values->bytes())) < 0 || failed))
      return false;
    decoded = block;
    return true;
  }
};

InterleavedTiff::InterleavedTiff(const std::string& path, const RasterInfo& raster, const CheckedBlocks* checked)
    : state_(new State{raster, checked}) {
  state_->tiff = open_tiff(path, state_->failed);
  if (state_->tiff && !is_stored_as(state_->tiff.get(), raster, static_cast<int>(raster.bands.size())))
    state_->tiff.reset();
}

InterleavedTiff::~InterleavedTiff() = default;

bool InterleavedTiff::read(const Window& window, std::span<const int> bands, std::span<Plane> planes,
                           std::size_t offset, std::size_t pitch) {
  const RasterInfo& raster = state_->raster;
  const Size size = raster.block;
  const std::uint32_t across = divide_up(raster.grid.width, size.width);
  if (!state_->tiff || !state_->decode(window.row / size.height * across + window.col / size.width)) return false;

  const Window block{window.col - window.col % size.width, window.row - window.row % size.height, size.width,
                     size.height};
  const std::size_t stride = raster.bands.size();
  const auto copy_row = [&]<class T>(const T* values, std::size_t row) {
    for (int col = 0; col < window.width; col += run_pixels) {
      const T* pixel = values + block.offset(window.col + col, window.row + row) * stride;
      for (std::size_t i = 0; i < bands.size(); ++i) {
        copy_band(pixel + bands[i], stride, std::min(run_pixels, window.width - col),
                  planes[i].as<T>() + offset + row * pitch + col);
      }
    }
  };
  parallel_ranges(window.height, 1 + values_per_task / (stride * window.width),
                  [&](std::size_t begin, std::size_t end) {
                    for (std::size_t row = begin; row < end; ++row)
                      state_->values->visit([&](const auto* values) { copy_row(values, row); });
                  });
  return true;
}

}  // namespace geo::io
