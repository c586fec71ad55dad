#pragma once

// What the files of io/ share of libtiff.

#include <tiffio.h>

#include "geo/core/handle.hpp"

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

}  // namespace geo::io
