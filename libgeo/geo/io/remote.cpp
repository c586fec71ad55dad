#include "geo/io/remote.hpp"

#include <cpl_vsi_error.h>
#include <gdal_priv.h>

#include <filesystem>

#include "geo/core/error.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/dependencies.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/http.hpp"
#include "geo/io/retry.hpp"
#include "geo/io/text_file.hpp"

namespace geo::io {
namespace {

/// What serves the rest of a program that uses landsift as a library.
GDALDataset* (*open_by_download)(GDALOpenInfo*) = nullptr;

bool is_plain_url(const std::string& path) {
  return STARTS_WITH_CI(path.c_str(), "http:") || STARTS_WITH_CI(path.c_str(), "https:") ||
         STARTS_WITH_CI(path.c_str(), "ftp:");
}

GDALDataset* open_in_place(GDALOpenInfo* request) {
  if (!GdalSettings::hold_here()) return open_by_download(request);
  const std::string url = request->pszFilename;
  if (!is_plain_url(url)) return nullptr;
  const auto open = [&](const std::string& name) {
    const unsigned flags = (request->nOpenFlags & ~GDAL_OF_SHARED) | GDAL_OF_VERBOSE_ERROR;
    return GDALDataset::Open(name.c_str(), flags, request->papszAllowedDrivers, request->papszOpenOptions,
                             request->AreSiblingFilesLoaded() ? request->GetSiblingFiles() : nullptr);
  };
  std::string failure;
  {
    const GdalErrors errors;
    if (GDALDataset* dataset = open(as_file_name(url))) return dataset;
    failure = errors.failure();
  }
  const bool sends_only_whole_files = failure.starts_with("Range downloading not supported");
  if (sends_only_whole_files) return open("/vsicurl_streaming/" + url);
  CPLError(CE_Failure, CPLE_OpenFailed, "%s", failure.c_str());
  return nullptr;
}

/// 403 is how a bucket that may not be listed says that it lacks a file.
bool is_failure(const std::string& http_error) {
  const std::optional<double> status = parse_number(http_error.substr(http_error.rfind(' ') + 1));
  return !status || is_passing_status(static_cast<int>(*status));
}

/// GDAL would pass over a sidecar that is cut. It keeps what is read here. A mask or a table is read as other data is.
void fetch_sidecar(const std::string& sidecar, const std::string& path) {
  VSIStatBufL about;
  const std::size_t size = VSIStatL(sidecar.c_str(), &about) == 0 ? about.st_size : 0;
  const std::string ending = ending_of(sidecar);
  const std::size_t wanted = ending == ".msk" || ending == ".dbf" ? std::min<std::size_t>(size, 1) : size;
  // Even an empty one is asked for, since a folder's listing may have answered for it.
  if (read_bytes(sidecar, std::max<std::size_t>(wanted, 1)).size() >= wanted) return;
  throw PassingError("cannot read {}: its server broke off within {}", path,
                     std::filesystem::path(sidecar).filename().string());
}

/// GDAL keeps the part of an answer that has come, as if it were all.
void forget_answers(const std::string& path) {
  const std::string name = as_file_name(path);
  const std::string ending = ending_of(name);
  const bool is_image = ending == ".tif" || ending == ".tiff" || ending == ".jp2";
  if (is_image && name.starts_with("/vsi") && !is_in_archive(name)) {
    VSICurlPartialClearCache(name.c_str());  // and its sidecars, whose names start alike
  } else {
    VSICurlClearCache();  // it may be read through other files
  }
}

}  // namespace

std::string as_file_name(const std::string& path) { return is_plain_url(path) ? "/vsicurl/" + path : path; }

void read_urls_in_place() {
  GDALDriver* driver = GetGDALDriverManager()->GetDriverByName("HTTP");
  if (driver && driver->pfnOpen) open_by_download = std::exchange(driver->pfnOpen, open_in_place);
}

std::vector<std::string> sidecars_to_ask_for(const std::string& path) {
  if (!path.starts_with("/vsi") || path.find_first_of("?{") != std::string::npos) return {};
  const auto beside = [&](const char* ending) {
    return std::filesystem::path(path).replace_extension(ending).string();
  };
  const std::string ending = ending_of(path);
  if (ending == ".shp") return {beside(".prj"), beside(".dbf"), beside(".cpg")};
  if (ending == ".png") return {path + ".aux.xml", beside(".pgw"), beside(".wld")};
  if (ending == ".jpg") return {path + ".aux.xml", beside(".jgw"), beside(".wld")};
  return {path + ".aux.xml", path + ".msk", beside(".aux")};
}

std::vector<std::string> ask_for_sidecars(const std::string& path) {
  std::vector<std::string> found;
  for (const std::string& sidecar : sidecars_to_ask_for(as_file_name(path))) {
    const GdalSettings quiet;
    VSIErrorReset();
    VSIStatBufL about;
    if (VSIStatExL(sidecar.c_str(), &about, VSI_STAT_EXISTS_FLAG | VSI_STAT_SET_ERROR_FLAG) == 0) {
      fetch_sidecar(sidecar, path);
      found.push_back(std::filesystem::path(sidecar).filename().string());
    } else if (VSIGetLastErrorNo() == VSIE_HttpError && is_failure(VSIGetLastErrorMsg())) {
      const std::string failure = VSIGetLastErrorMsg();
      VSICurlPartialClearCache(sidecar.c_str());
      throw UnreadableError("cannot read {}: its server failed on {} ({})", path,
                            std::filesystem::path(sidecar).filename().string(), failure);
    }
  }
  return found;
}

bool may_have_been_cut(const std::string& path, const GdalErrors& errors) {
  const std::string said = errors.failure() + errors.warnings();
  // The server has refused, or GDAL has tried again by itself.
  for (const char* words : {"HTTP response code", "HTTP error code", "response_code=4", "response_code=5",
                            "No such file", "does not exist"}) {
    if (said.find(words) != std::string::npos) return false;
  }
  return is_remote(path) || (ending_of(path) == ".vrt" && std::ranges::any_of(files_behind(path), is_remote));
}

void retry_if_cut(const std::string& path, const std::function<void()>& use, const std::function<void()>& close) {
  with_retries(use, [&] {
    const GdalSettings quiet;
    if (close) close();
    forget_answers(path);
  });
}

}  // namespace geo::io
