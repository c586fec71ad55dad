#pragma once

// What the files of io/ share of GDAL. No other folder includes this.

#include <cpl_conv.h>
#include <gdal.h>

#include <memory>
#include <string>
#include <vector>

#include "geo/core/handle.hpp"
#include "geo/core/pixel_type.hpp"
#include "geo/io/library.hpp"

namespace geo::io {

using Dataset = Handle<GDALDatasetH, GDALClose>;

/// Applies `GdalSettings`, and collects what GDAL reports on this thread, while it lives.
class GdalErrors {
 public:
  GdalErrors();
  GdalErrors(const GdalErrors&) = delete;
  GdalErrors& operator=(const GdalErrors&) = delete;
  ~GdalErrors();

  bool failed() const { return !failure_.empty(); }
  std::string failure() const { return failed() ? failure_ : warnings_.empty() ? "GDAL gave no reason" : warnings_; }
  const std::string& warnings() const { return warnings_; }

 private:
  static void CPL_STDCALL collect(CPLErr level, CPLErrorNum number, const char* text);

  GdalSettings settings_;
  std::string failure_;
  std::string warnings_;
};

/// `kinds` is `GDAL_OF_RASTER`, `GDAL_OF_VECTOR` or both. Failing is an `InputError` that says why.
Dataset open_dataset(const std::string& path, unsigned kinds, const char* const* options = nullptr);

/// Throws the `InputError` for a read that failed. It calls the file damaged only if nothing else is at fault.
[[noreturn]] void fail_to_read(const std::string& path, const GdalErrors& errors);

/// An `InputError` if it is a raw file that is shorter than its header says. GDAL would read the rest as zeros.
void check_raw_size(GDALDatasetH dataset, const std::string& path);

/// Where a GeoTIFF's directory says that this block ends in the file; 0 in other formats.
std::uintmax_t block_end(GDALRasterBandH band, int block_col, int block_row);

/// Signed bytes are `GDT_Byte` before GDAL 3.7.
GDALDataType to_gdal(PixelType type);

inline std::string text_or_empty(const char* text) { return text ? text : ""; }

}  // namespace geo::io
