#include "geo/io/raster/image.hpp"

#include <cmath>
#include <cstring>

#include "geo/core/parallel.hpp"
#include "geo/io/raster/aligned_raster.hpp"

namespace geo::io {
namespace {

bool can_hold(PixelType type, std::optional<double> value) {
  return value && (!is_integer(type) ||
                   (*value >= lowest_of(type) && *value <= largest_of(type) && *value == std::floor(*value)));
}

bool all_valid(const Buffer<std::uint8_t>& mask) { return mask.empty() || !std::memchr(mask.data(), 0, mask.size()); }

}  // namespace

Image::Image(BandStack stack, const std::vector<int>& chosen, std::optional<double> nodata, Warnings& warnings) {
  if (stack.files_.size() != 1) throw InputError("{} is a folder of band files; give one raster", stack.name());
  stack.open(chosen);
  std::unique_ptr<RasterFile>& file = stack.files_[0].raster;
  info_ = file->info();
  colour_ = file->is_colour(chosen);
  masked_ = file->has_mask();
  raster_ = std::make_unique<AlignedRaster>(std::move(file), BandRequest{chosen, true, nodata}, info_,
                                            Readers{reader_count()}, warnings);
  info_.decoder_bytes = raster_->decoder_bytes();
  info_.bands = raster_->bands();
  info_.cached_bytes = raster_->file().cached_bytes(info_.bands);
  for (Band& band : info_.bands) {
    if (!can_hold(band.type, band.nodata)) band.nodata = can_hold(band.type, nodata) ? nodata : std::nullopt;
  }
}

Image::~Image() = default;

Tile Image::read(const Window& window) const {
  Tile tile(window, types_of(info_.bands));
  std::ranges::fill(tile.valid, 1);
  parallel_each(tile.bands.size(), [&](std::size_t band) {
    if (masked_ || info_.bands[band].nodata || !is_integer(info_.bands[band].type)) tile.bands[band].valid = tile.valid;
  });
  raster_->read_into(tile, 0);
  parallel_each(tile.bands.size(), [&](std::size_t band) {
    Buffer<std::uint8_t>& own = tile.bands[band].valid;
    if (masked_) std::ranges::transform(own, tile.valid, own.begin(), std::bit_and());
    if (all_valid(own)) own = Buffer<std::uint8_t>();
  });
  tile.valid = Buffer<std::uint8_t>();
  return tile;
}

void Image::report(Warnings& warnings) const { raster_->file().report(warnings); }

bool Image::has_legend() const { return !raster_->file().legend().empty(); }

RasterLayout Image::layout_for(const Grid& grid, std::vector<Band> bands) const {
  const Band first = bands[0];
  const bool integers = std::ranges::all_of(bands, [&](const Band& band) {
    return is_integer(band.type) && band.type == first.type && band.nodata == first.nodata;
  });
  const bool wide = std::ranges::any_of(
      bands, [](const Band& band) { return size_of(band.type) > 2 && band.type != PixelType::float32; });
  for (Band& band : bands) {
    if (integers) break;
    band.type = wide ? PixelType::float64 : PixelType::float32;
    band.nodata = NAN;
  }
  return {.grid = grid,
          .region = grid.window(),
          .bands = bands,
          .masked = masked_ && !bands[0].nodata,
          .colour = colour_ && integers};
}

}  // namespace geo::io
