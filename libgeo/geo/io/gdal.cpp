#include "geo/io/gdal.hpp"

#include <cpl_string.h>
#include <proj.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "geo/core/error.hpp"
#include "geo/core/text.hpp"

namespace geo::io {

GdalSettings::GdalSettings() : outer_(CPLGetThreadLocalConfigOptions()) {
  CPLPushErrorHandler(CPLQuietErrorHandler);
  for (const char* name : {
           "GDAL_ERROR_ON_LIBJPEG_WARNING",  // or a truncated JPEG reads as grey
           "RAW_CHECK_FILE_SIZE",
           "GDAL_PAM_ENABLED",
           "GTIFF_WRITE_RAT_TO_PAM",  // or GDAL 3.13 loses a table set on a finished file
           "GDAL_TIFF_INTERNAL_MASK",
       }) {
    CPLSetThreadLocalConfigOption(name, "YES");
  }
  static std::once_flag registered;
  std::call_once(registered, GDALAllRegister);
}

GdalSettings::~GdalSettings() {
  CPLSetThreadLocalConfigOptions(outer_);
  CSLDestroy(outer_);
  CPLPopErrorHandler();
}

void set_up_process(std::size_t cache_bytes) {
  CPLSetErrorHandler(CPLQuietErrorHandler);  // for the threads that GDAL starts itself
  GDALSetCacheMax64(static_cast<GIntBig>(cache_bytes));
  constexpr rlim_t open_files = 8192;  // each reading thread opens each band file
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = std::max(files.rlim_cur, std::min(files.rlim_max, open_files));
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

std::string gdal_version() { return GDALVersionInfo("RELEASE_NAME"); }
std::string proj_version() { return proj_info().version; }

GdalErrors::GdalErrors() { CPLPushErrorHandlerEx(collect, this); }

GdalErrors::~GdalErrors() { CPLPopErrorHandler(); }

void GdalErrors::collect(CPLErr level, CPLErrorNum /*number*/, const char* text) {
  auto* self = static_cast<GdalErrors*>(CPLGetErrorHandlerUserData());
  const std::string line = join(split(text, "\n"), " ");
  if (level >= CE_Failure && self->failure_.empty()) self->failure_ = line;
  if (level == CE_Warning && self->warnings_.size() < 2000)
    self->warnings_ += (self->warnings_.empty() ? "" : "; ") + line;
}

Dataset open_dataset(const std::string& path, unsigned kinds) {
  const GdalErrors errors;
  Dataset dataset(GDALOpenEx(path.c_str(), kinds | GDAL_OF_VERBOSE_ERROR, nullptr, nullptr, nullptr));
  // libtiff only warns of tags that the file ends before, and they may hold its georeferencing or nodata.
  if (dataset && errors.warnings().find("IO error") != std::string::npos) {
    throw InputError("{} is truncated or damaged: {}", path, errors.warnings());
  }
  if (dataset) return dataset;
  if (path.find(':') == std::string::npos && !path.starts_with("/vsi") && access(path.c_str(), R_OK) != 0) {
    throw InputError("cannot open {}: {}", path, std::strerror(errno));
  }
  throw InputError("cannot open {}: it is truncated, damaged or not {} ({})", path,
                   kinds == GDAL_OF_RASTER ? "a raster" : "a raster or vector file", errors.failure());
}

std::vector<std::string> files_of(GDALDatasetH dataset) {
  const CPLStringList files(GDALGetFileList(dataset));
  return {files.List(), files.List() + files.size()};
}

GDALDataType to_gdal(PixelType type) {
  const GDALDataType known = GDALGetDataTypeByName(name_of(type));
  return known == GDT_Unknown ? GDT_Byte : known;
}

}  // namespace geo::io
