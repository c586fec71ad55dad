#include "geo/io/output/png.hpp"

#include <cpl_vsi.h>

#include "geo/core/error.hpp"
#include "geo/io/gdal.hpp"

namespace geo::io {

std::string encode_png(const std::uint32_t* pixels, Size size) {
  const GdalErrors errors;
  const Dataset image(GDALCreate(GDALGetDriverByName("MEM"), "", size.width, size.height, 3, GDT_Byte, nullptr));
  int blue_green_red[] = {3, 2, 1};
  const bool is_filled = image && GDALDatasetRasterIO(image.get(), GF_Write, 0, 0, size.width, size.height,
                                                      const_cast<std::uint32_t*>(pixels), size.width, size.height,
                                                      GDT_Byte, 3, blue_green_red, 4, 4 * size.width, 1) == CE_None;
  const std::string name = fmt::format("/vsimem/{}.png", fmt::ptr(pixels));
  const char* options[] = {"ZLEVEL=3", nullptr};
  const bool is_written = is_filled && Dataset(GDALCreateCopy(GDALGetDriverByName("PNG"), name.c_str(), image.get(),
                                                              FALSE, options, nullptr, nullptr));
  vsi_l_offset length = 0;
  const Handle<GByte*, VSIFree> bytes(VSIGetMemFileBuffer(name.c_str(), &length, TRUE));
  if (!is_written || !bytes) throw OutputError("cannot make a PNG: {}", errors.failure());
  return {bytes.get(), bytes.get() + length};
}

}  // namespace geo::io
