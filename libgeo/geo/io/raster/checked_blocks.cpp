#include "geo/io/raster/checked_blocks.hpp"

#include <gdal_priv.h>

#include "geo/io/gdal.hpp"

namespace geo::io {
namespace {

void unlock_block(GDALRasterBlock* block) { block->DropLock(); }
using LockedBlock = Handle<GDALRasterBlock*, unlock_block>;

}  // namespace

CheckedBlocks::CheckedBlocks(const std::string& path, const RasterInfo& raster, bool is_interleaved)
    : path_(path), raster_(raster), layout_(block_layout(raster, is_interleaved)) {}

const CodedBlocks* CheckedBlocks::coded() const {
  std::call_once(has_looked_, [&] {
    const int planes = static_cast<int>(raster_.bands.size()) / layout_.samples;
    coded_ = find_deflate_blocks(path_, raster_, layout_, 0, planes);
  });
  return coded_.get();
}

void CheckedBlocks::inflate(int block, std::span<const std::uint8_t> bytes, std::uint8_t* values) const {
  inflate_block(path_, bytes, layout_, coded_->codec(), block, values);
}

bool CheckedBlocks::decode(int block, std::uint8_t* values) const {
  bool is_decoded = false;
  if (!coded()) return false;
  coded()->fetch({&block, 1}, [&](std::size_t, std::span<const std::uint8_t> bytes) {
    inflate(block, bytes, values);
    is_decoded = true;
  });
  return is_decoded;
}

void CheckedBlocks::fill_cache(void* dataset, const Window& window, std::span<const int> bands) const {
  if (!coded()) return;
  const int across = layout_.across();
  const auto band_at = [&](int band) { return GDALDataset::FromHandle(dataset)->GetRasterBand(band + 1); };
  const auto is_missing = [&](int band, int block) {
    return !LockedBlock(band_at(band)->TryGetLockedBlockRef(block % across, block / across));
  };
  std::vector<int> missing;
  for (const Window& part : cut(window, layout_.block)) {
    const int block = part.row / layout_.block.height * across + part.col / layout_.block.width;
    for (const int band : bands) {
      if (is_missing(band, block)) missing.push_back(layout_.samples == 1 ? band * layout_.count() + block : block);
    }
  }
  std::ranges::sort(missing);
  missing.erase(std::unique(missing.begin(), missing.end()), missing.end());

  Buffer<std::uint8_t> interleaved(missing.empty() || layout_.samples == 1 ? 0 : layout_.block_bytes());
  coded()->fetch(missing, [&](std::size_t position, std::span<const std::uint8_t> bytes) {
    const int block = missing[position] % layout_.count();
    const int plane = missing[position] / layout_.count();
    try {
      std::vector<LockedBlock> locked;
      std::vector<void*> targets;
      for (int band = plane; band < plane + layout_.samples; ++band) {
        locked.emplace_back(band_at(band)->GetLockedBlockRef(block % across, block / across, TRUE));
        if (!locked.back()) throw std::bad_alloc();
        targets.push_back(locked.back()->GetDataRef());
      }
      if (layout_.samples == 1) return inflate(block, bytes, static_cast<std::uint8_t*>(targets[0]));
      inflate(block, bytes, interleaved.data());
      const GDALDataType type = to_gdal(layout_.type);
      GDALDeinterleave(interleaved.data(), type, layout_.samples, targets.data(), type,
                       Window{0, 0, layout_.block.width, layout_.block.height}.pixels());
    } catch (...) {
      GDALFlushCache(dataset);  // or the next read would find a block without values
      throw;
    }
  });
}

}  // namespace geo::io
