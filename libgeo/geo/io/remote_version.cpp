#include "geo/io/remote_version.hpp"

#include <cpl_string.h>

#include <set>

#include "geo/io/archive.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/remote.hpp"
#include "geo/io/stac/document.hpp"

namespace geo::io {
namespace {

/// Of a name such as /vsizip/{ARCHIVE}/a.tif or /vsizip/ARCHIVE/a.tif.
std::string archive_of_member(const std::string& member) {
  std::string rest = member.substr(member.find('/', 1) + 1);
  if (rest.starts_with('{')) return rest.substr(1, rest.rfind("}/") - 1);
  while (!is_archive(rest) && rest.find('/') != std::string::npos) rest.erase(rest.rfind('/'));
  return rest;
}

/// Whether it is metadata, or a raster whose pixels are all in the one file.
bool is_self_contained(const std::string& file) {
  if (is_stac_name(file) || ending_of(file) == ".xml" || ending_of(file) == ".txt") return true;
  GDALDriverH driver = GDALIdentifyDriverEx(file.c_str(), GDAL_OF_RASTER, nullptr, nullptr);
  if (!driver) return false;
  const std::string format = GDALGetDriverShortName(driver);
  return format.starts_with("JP2") || std::set<std::string>{"GTiff", "JPEG", "PNG", "netCDF"}.contains(format);
}

std::optional<std::string> version_of_one_file(const std::string& file) {
  const CPLStringList headers(VSIGetFileMetadata(file.c_str(), "HEADERS", nullptr));
  const std::string tag = trim(headers.FetchNameValueDef("ETag", ""));
  if (!tag.empty()) return tag;
  const std::string time = trim(headers.FetchNameValueDef("Last-Modified", ""));
  VSIStatBufL about;
  if (time.empty() || VSIStatL(file.c_str(), &about) != 0) return std::nullopt;
  return fmt::format("{} bytes of {}", about.st_size, time);
}

}  // namespace

std::optional<std::string> version_on_server(const std::string& path) {
  const GdalSettings settings;
  const std::string file = as_file_name(path);
  if (!file.starts_with("/vsi") || !is_self_contained(file)) return std::nullopt;
  if (is_in_archive(file)) return version_of_one_file(archive_of_member(file));
  std::optional<std::string> version = version_of_one_file(file);
  if (!version || is_stac_name(file)) return version;
  for (const std::string& sidecar : sidecars_to_ask_for(file)) {
    if (VSIStatBufL about; VSIStatL(sidecar.c_str(), &about) != 0) continue;
    const std::optional<std::string> own = version_of_one_file(sidecar);
    if (!own) return std::nullopt;
    *version += fmt::format(", {} {}", ending_of(sidecar), *own);
  }
  return version;
}

std::string size_and_time_as_opened(const std::string& path) {
  const GdalSettings settings;
  const std::string file = as_file_name(path);
  VSIStatBufL about;
  if (VSIStatL((is_in_archive(file) ? archive_of_member(file) : file).c_str(), &about) != 0) return "";
  return fmt::format("{} {}", about.st_size, about.st_mtime);
}

}  // namespace geo::io
