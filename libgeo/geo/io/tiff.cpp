#include "geo/io/tiff.hpp"

#include <cpl_vsi.h>

namespace geo::io {
namespace {

VSILFILE* file_of(thandle_t handle) { return static_cast<VSILFILE*>(handle); }

tmsize_t read_file(thandle_t handle, void* to, tmsize_t bytes) { return VSIFReadL(to, 1, bytes, file_of(handle)); }

toff_t seek_file(thandle_t handle, toff_t offset, int origin) {
  return VSIFSeekL(file_of(handle), offset, origin) == 0 ? VSIFTellL(file_of(handle)) : ~toff_t{0};
}

toff_t measure_file(thandle_t handle) {
  const toff_t here = VSIFTellL(file_of(handle));
  const toff_t size = seek_file(handle, 0, SEEK_END);
  seek_file(handle, here, SEEK_SET);
  return size;
}

}  // namespace

Tiff open_tiff(const std::string& path, bool& failed) {
  VSILFILE* file = VSIFOpenL(path.c_str(), "rb");
  if (!file) return nullptr;
  Tiff tiff(TIFFClientOpenExt(
      path.c_str(), "rmO", file, read_file, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, seek_file,
      [](thandle_t handle) { return VSIFCloseL(file_of(handle)); }, measure_file, nullptr, nullptr,
      quiet_tiff_options(failed).get()));
  if (!tiff) VSIFCloseL(file);
  return tiff;
}

bool is_stored_as(TIFF* tiff, const RasterInfo& raster, int samples) {
  const auto word = [&](std::uint32_t tag) { return tag_value<std::uint16_t>(tiff, tag); };
  const auto side = [&](std::uint32_t tag) {
    return static_cast<int>(std::min(tag_value<std::uint32_t>(tiff, tag), 1U << 30));
  };
  const PixelType type = raster.bands[0].type;
  const Size block = TIFFIsTiled(tiff)
                         ? Size{side(TIFFTAG_TILEWIDTH), side(TIFFTAG_TILELENGTH)}
                         : Size{side(TIFFTAG_IMAGEWIDTH), std::min(side(TIFFTAG_ROWSPERSTRIP), raster.grid.height)};
  const bool has_one_band = raster.bands.size() == 1;
  const bool is_interleaved = word(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
  if (!has_one_band && is_interleaved != (samples > 1)) return false;
  return block.width == raster.block.width && block.height == raster.block.height &&
         word(TIFFTAG_PHOTOMETRIC) <= PHOTOMETRIC_PALETTE && word(TIFFTAG_SAMPLESPERPIXEL) == raster.bands.size() &&
         word(TIFFTAG_BITSPERSAMPLE) == 8 * size_of(type) &&
         (word(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP) != is_integer(type);
}

}  // namespace geo::io
