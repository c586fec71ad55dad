#include "geo/io/raster/stored_file.hpp"

#include "geo/core/cancel.hpp"
#include "geo/io/library.hpp"

namespace geo::io {
namespace {

BlockLayout layout_of(const RasterFile& file) { return block_layout(file.info(), file.is_interleaved()); }

}  // namespace

bool StoredFile::suits(const AlignedRaster& raster) {
  constexpr int most_samples = 16;
  constexpr std::size_t largest_block = std::size_t{32} << 20;
  const RasterFile& file = raster.file();
  if (!file.has_plain_blocks() || file.has_mask()) return false;
  if (!raster.map().keeps_rows_and_columns()) return false;
  const BlockLayout layout = layout_of(file);
  return size_of(layout.type) <= 2 && layout.samples <= most_samples && layout.block_bytes() <= largest_block;
}

StoredFile::StoredFile(const AlignedRaster& raster, int band)
    : raster_(raster), band_(band), layout_(layout_of(raster.file())) {
  if (raster.file().is_deflate() && is_remote(raster.file().path()))
    downloads_ = std::make_unique<Downloads>(layout_, [this] { return coded(); });
}

void StoredFile::read_ahead_in(const Window& region) const {
  if (downloads_) downloads_->read_ahead_in(region.empty() ? region : raster_.map().bounds_of(region));
}

void StoredFile::expect(std::span<const int> blocks) const {
  if (downloads_) downloads_->expect(blocks);
}

const CodedBlocks* StoredFile::coded() const {
  std::call_once(has_looked_, [&] {
    const RasterFile& file = raster_.file();
    if (!file.is_jpeg_2000()) {
      coded_ = find_deflate_blocks(file.path(), file.info(), layout_, layout_.samples == 1 ? band_ : 0, 1);
    } else if (file.is_lossless()) {
      coded_ = find_jpeg_2000_tiles(file.path(), layout_);
    }
  });
  return coded_.get();
}

void StoredFile::fetch(std::span<const int> blocks, const UseCoded& use) const {
  if (!coded()) return;
  if (!downloads_) return coded()->fetch(blocks, use);
  for (std::size_t position = 0; position < blocks.size(); ++position) {
    const std::optional<std::vector<std::uint8_t>> bytes = downloads_->take(blocks[position]);
    if (!bytes) coded()->fetch(blocks.subspan(position, 1), [&](std::size_t, auto fetched) { use(position, fetched); });
    if (bytes && !bytes->empty()) use(position, *bytes);
  }
}

void StoredFile::decode(std::span<const int> blocks, std::span<std::uint8_t* const> targets) const {
  std::vector<bool> is_done(blocks.size());
  if (!raster_.file().is_jpeg_2000()) {
    fetch(blocks, [&](std::size_t position, std::span<const std::uint8_t> bytes) {
      inflate_block(raster_.file().path(), bytes, layout_, codec(), blocks[position], targets[position]);
      is_done[position] = true;
    });
  }
  for (std::size_t position = 0; position < blocks.size(); ++position) {
    throw_if_cancelled();
    if (!is_done[position]) decode_by_gdal(blocks[position], targets[position]);
  }
}

void StoredFile::decode_by_gdal(int block, std::uint8_t* target) const {
  const int first_band = layout_.samples == 1 ? band_ : 0;
  raster_.with_reader(block, [&](int reader) {
    raster_.file().read_block(reader, layout_.window_of(block), first_band, layout_, target);
  });
}

std::size_t StoredFile::bytes_under(const Window& window) const {
  const Window source = raster_.map().bounds_of(window);
  if (source.empty()) return 0;
  const Size block = layout_.block;
  const int across = divide_up(source.end_col(), block.width) - source.col / block.width;
  const int down = divide_up(source.end_row(), block.height) - source.row / block.height;
  return layout_.block_bytes() * across * down;
}

PlacedRaster StoredFile::place_under(const Window& window) const {
  const auto [cols, rows] = raster_.map().rows_and_columns_of(window);
  return place(*this, window, cols, rows);
}

}  // namespace geo::io
