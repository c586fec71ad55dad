#pragma once

// What the files of io/ share of libtiff.

#include <tiffio.h>

#include "geo/core/handle.hpp"
#include "geo/core/raster.hpp"

namespace geo::io {

using Tiff = Handle<TIFF*, TIFFClose>;

/// With these, a file prints nothing, and any error sets `failed`, which must outlive it.
inline Handle<TIFFOpenOptions*, TIFFOpenOptionsFree> quiet_tiff_options(bool& failed) {
  const TIFFErrorHandlerExtR note = [](TIFF*, void* flag, const char*, const char*, va_list) {
    if (flag) *static_cast<bool*>(flag) = true;
    return 1;
  };
  Handle<TIFFOpenOptions*, TIFFOpenOptionsFree> options(TIFFOpenOptionsAlloc());
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note, &failed);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note, nullptr);
  return options;
}

/// For reading, through GDAL's file systems, so that it may lie in an archive. Null if it cannot be opened.
Tiff open_tiff(const std::string& path, bool& failed);

template <class T>
T tag_value(TIFF* tiff, std::uint32_t tag) {
  T value = 0;
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

/// Whether its blocks are those of `raster`, with so many `samples` to a pixel, and decode to the very values that GDAL
/// gives.
bool is_stored_as(TIFF* tiff, const RasterInfo& raster, int samples);

}  // namespace geo::io
