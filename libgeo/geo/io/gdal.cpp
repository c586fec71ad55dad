#include "geo/io/gdal.hpp"

#include <cpl_string.h>
#include <proj.h>
#include <rawdataset.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>
#include <utility>

#include "geo/core/error.hpp"
#include "geo/core/text.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/hdf5.hpp"
#include "geo/io/remote.hpp"
#include "geo/io/retry.hpp"
#include "geo/platform/files.hpp"
#include "geo/platform/quotas.hpp"

namespace geo::io {

namespace {

constexpr const char* listing_option = "GDAL_DISABLE_READDIR_ON_OPEN";

/// By itself GDAL waits for ever on a silent server, and gives up at the first fault of a busy one.
constexpr std::pair<const char*, const char*> defaults[] = {
    {"GDAL_HTTP_CONNECTTIMEOUT", "10"}, {"GDAL_HTTP_LOW_SPEED_TIME", "10"}, {"GDAL_HTTP_LOW_SPEED_LIMIT", "1"},
    {"GDAL_HTTP_MAX_RETRY", "2"},       {"GDAL_HTTP_RETRY_DELAY", "0.5"},   {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"},
};

std::atomic<bool> owns_process = false;
thread_local int settings_in_force = 0;

/// What is at fault, if it is not the file's contents.
std::optional<std::string> outside_cause(const std::string& path, const std::string& failure) {
  const auto says = [&](const char* words) { return failure.find(words) != std::string::npos; };
  if (says("Too many open files") || !platform::can_open_another_file())
    return fmt::format("too many files are open; raise the limit with ulimit -n, or give fewer {}", option("threads"));
  // A colon makes it a URL or a subdataset, unless it is that of a drive.
  const std::string after_drive = std::filesystem::path(path).relative_path().string();
  const bool is_plain_file = after_drive.find(':') == std::string::npos && !path.starts_with("/vsi");
  if (is_plain_file) {
    if (const std::error_code error = platform::why_unreadable(path)) return error.message();
  }
  if (says("HTTP") || says("CURL")) return fmt::format("its server failed ({})", failure);
  if (says("No such file") || says("does not exist") || says("Permission denied")) return failure;
  if (is_remote(path)) return fmt::format("its server failed, or sent something else ({})", failure);
  return std::nullopt;
}

[[noreturn]] void throw_unreadable(const std::string& path, const GdalErrors& errors, const std::string& message) {
  if (may_have_been_cut(path, errors)) throw PassingError("{}", message);
  throw UnreadableError("{}", message);
}

/// GDAL looks for a mask only when it is asked for one, and takes one that it cannot read for none.
void check_mask_is_readable(GDALDatasetH dataset, const std::string& path) {
  if (GDALGetRasterCount(dataset) == 0) return;
  const GdalErrors errors;
  const bool has_mask = GDALGetMaskFlags(GDALGetRasterBand(dataset, 1)) == GMF_PER_DATASET;
  if (errors.failed() && !has_mask && may_have_been_cut(path, errors)) fail_to_read(path, errors);
}

/// The names that GDAL is told lie beside an image; none to let it look for itself. By itself it asks a server for some
/// forty sidecars, one after another. All but a few are of use only to an image that has no place of its own.
CPLStringList siblings_on_server(const std::string& path) {
  const std::vector<std::string> found = ask_for_sidecars(path);
  const std::string ending = ending_of(path);
  const bool is_image = ending == ".tif" || ending == ".tiff" || ending == ".jp2";
  CPLStringList names;
  if (!is_image || is_in_archive(path) || sidecars_to_ask_for(as_file_name(path)).empty()) return names;
  names.AddString(CPLGetFilename(path.c_str()));
  for (const std::string& name : found) names.AddString(name.c_str());
  return names;
}

Dataset open_dataset_once(const std::string& path, unsigned kinds, const char* const* options) {
  const GdalErrors errors;
  silence_hdf5_for(path);
  // On a server each sidecar costs a request, so there the user's setting holds.
  if (const char* own = std::getenv(listing_option); own && is_remote(path))
    CPLSetThreadLocalConfigOption(listing_option, own);
  const bool has_sidecars = is_remote(path) && !EQUAL(CPLGetConfigOption(listing_option, ""), "EMPTY_DIR");
  const auto open = [&](CSLConstList siblings) {
    return Dataset(GDALOpenEx(path.c_str(), kinds | GDAL_OF_VERBOSE_ERROR, nullptr, options, siblings));
  };
  const CPLStringList siblings = has_sidecars ? siblings_on_server(path) : CPLStringList();
  Dataset dataset = open(siblings.List());
  if (double transform[6]; dataset && !siblings.empty() && GDALGetGeoTransform(dataset.get(), transform) != CE_None)
    dataset = open(nullptr);
  // libtiff only warns of tags that the file ends before, and they may hold its georeferencing or nodata.
  if (dataset && errors.warnings().find("IO error") != std::string::npos) fail_to_read(path, errors);
  if (dataset) {
    check_raw_size(dataset.get(), path);
    if (is_remote(path)) check_mask_is_readable(dataset.get(), path);
    return dataset;
  }
  const std::string failure = errors.failure();
  if (const auto cause = outside_cause(path, failure))
    throw_unreadable(path, errors, fmt::format("cannot open {}: {}", path, *cause));
  if (GDALIdentifyDriverEx(path.c_str(), kinds & GDAL_OF_KIND_MASK, nullptr, nullptr))
    throw UnreadableError("cannot open {}: it is truncated or damaged ({})", path, failure);
  throw UnreadableError("cannot open {}: it is not {} that GDAL reads", path,
                        kinds == GDAL_OF_RASTER ? "a raster" : "a raster or vector file");
}

}  // namespace

GdalSettings::GdalSettings() : outer_(CPLGetThreadLocalConfigOptions()) {
  CPLPushErrorHandler(CPLQuietErrorHandler);
  for (const auto& [name, value] : defaults) {
    if (!CPLGetConfigOption(name, nullptr)) CPLSetThreadLocalConfigOption(name, value);
  }
  // With EMPTY_DIR, GDAL would miss the sidecars that hold nodata values, names and headers. It still lists no folder.
  if (EQUAL(CPLGetConfigOption(listing_option, ""), "EMPTY_DIR")) CPLSetThreadLocalConfigOption(listing_option, "YES");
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
  std::call_once(registered, [] {
    GDALAllRegister();
    read_urls_in_place();
  });
  ++settings_in_force;
}

bool GdalSettings::hold_here() { return owns_process || settings_in_force > 0; }

GdalSettings::~GdalSettings() {
  --settings_in_force;
  CPLSetThreadLocalConfigOptions(outer_);
  CSLDestroy(outer_);
  CPLPopErrorHandler();
}

void set_up_process(std::size_t cache_bytes) {
  CPLSetErrorHandler(CPLQuietErrorHandler);  // for the threads that GDAL starts itself
  GDALSetCacheMax64(static_cast<GIntBig>(cache_bytes));
  owns_process = true;
  platform::raise_open_file_quota(8192);  // each reading thread opens each band file
}

void grow_cache(std::size_t bytes) {
  if (owns_process && std::cmp_greater(bytes, GDALGetCacheMax64())) GDALSetCacheMax64(static_cast<GIntBig>(bytes));
}

std::uintmax_t block_end(GDALRasterBandH band, int block_col, int block_row) {
  const auto number = [&](const char* name) {
    const std::string key = fmt::format("BLOCK_{}_{}_{}", name, block_col, block_row);
    return std::strtoull(text_or_empty(GDALGetMetadataItem(band, key.c_str(), "TIFF")).c_str(), nullptr, 10);
  };
  return number("OFFSET") + number("SIZE");
}

int most_open_files() { return static_cast<int>(std::min(platform::open_file_quota() / 4, 2048L)); }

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

bool is_remote(const std::string& path) {
  const bool is_url =
      path.find("://") != std::string::npos && !path.starts_with("vrt://") && !path.starts_with("HDF5:");
  return is_url || !VSIIsLocal(path.c_str());
}

void fail_to_read(const std::string& path, const GdalErrors& errors) {
  if (const auto cause = outside_cause(path, errors.failure()))
    throw_unreadable(path, errors, fmt::format("cannot read {}: {}", path, *cause));
  throw_unreadable(path, errors, fmt::format("{} is truncated or damaged: {}", path, errors.failure()));
}

Dataset open_dataset(const std::string& path, unsigned kinds, const char* const* options) {
  Dataset dataset;
  retry_if_cut(path, [&] { dataset = open_dataset_once(path, kinds, options); });
  return dataset;
}

void check_raw_size(GDALDatasetH dataset, const std::string& path) {
  const int bands = GDALGetRasterCount(dataset);
  auto* last =
      bands > 0 ? dynamic_cast<RawRasterBand*>(GDALDataset::FromHandle(dataset)->GetRasterBand(bands)) : nullptr;
  if (!last || !last->GetFPL() || VSIFSeekL(last->GetFPL(), 0, SEEK_END) != 0) return;
  const auto reach = [](std::int64_t step, int count) { return std::max<std::int64_t>(step, 0) * (count - 1); };
  const std::uint64_t needed = last->GetImgOffset() + reach(last->GetLineOffset(), last->GetYSize()) +
                               reach(last->GetPixelOffset(), last->GetXSize()) +
                               GDALGetDataTypeSizeBytes(last->GetRasterDataType());
  if (const std::uint64_t size = VSIFTellL(last->GetFPL()); size < needed)
    throw UnreadableError("{} is truncated: it has {} bytes, and its header describes {}", path, size, needed);
}

GDALDataType to_gdal(PixelType type) {
  const GDALDataType known = GDALGetDataTypeByName(name_of(type));
  return known == GDT_Unknown ? GDT_Byte : known;
}

}  // namespace geo::io
