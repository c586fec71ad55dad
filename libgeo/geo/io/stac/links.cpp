#include "geo/io/stac/links.hpp"

#include <cpl_vsi.h>

#include <filesystem>

#include "geo/core/error.hpp"
#include "geo/io/library.hpp"
#include "geo/io/products/band_files.hpp"
#include "geo/io/url.hpp"

namespace geo::io {
namespace {

/// In lower case. Empty unless `href` starts like "s3://".
std::string scheme_of_link(const std::string& href) {
  const std::size_t end = href.find_first_of(":/?#");
  const bool has_scheme = end != std::string::npos && href.compare(end, 3, "://") == 0;
  return has_scheme ? casefold(href.substr(0, end)) : "";
}

void refuse_local_link(const std::string& href, const std::string& document) {
  const std::string scheme = scheme_of_link(href);
  if (scheme != "file" && scheme != "vrt") return;
  throw InputError(
      "{} is on a server, and may not link to the local file {}; if you trust it, save it and give the copy", document,
      href);
}

/// A server on this machine may name its assets by their paths here, as a catalogue of one's own disk does.
bool is_file_of_own_server(const std::string& href, const std::string& document) {
  const std::string host = Url(url_of(document)).host;
  const std::string name = host.ends_with(']') ? host : host.substr(0, host.rfind(':'));
  if (name != "127.0.0.1" && name != "localhost" && name != "[::1]") return false;
  if (!href.starts_with('/') || !is_raster_name(href)) return false;
  std::error_code missing;
  return std::filesystem::is_regular_file(href, missing);
}

/// GDAL's name for an object in a bucket. Empty if `href` names none.
std::string object_in_bucket(const std::string& href) {
  for (const auto& [scheme, prefix] : {std::pair<std::string, std::string>("s3://", "/vsis3/"), {"gs://", "/vsigs/"}}) {
    if (href.starts_with(scheme)) return prefix + href.substr(scheme.size());
    if (href.starts_with(prefix)) return href;
  }
  return "";
}

/// `document` is named like /vsis3/bucket/folder/item.json. No link leaves the bucket.
std::string resolve_in_bucket(const std::string& href, const std::string& document) {
  const std::size_t bucket = document.find('/', document.rfind("/vsi") + 1) + 1;
  const std::size_t root = std::min(document.find('/', bucket), document.size());
  const std::string folder = href.starts_with('/') ? "" : document.substr(root, document.rfind('/') - root) + '/';
  return document.substr(0, root) + without_dot_segments(folder + percent_decoded(href));
}

std::string resolve_on_disk(std::string href, const std::string& document) {
  for (const std::string_view prefix : {"file://localhost", "file://", "./"}) {
    if (href.starts_with(prefix)) href.erase(0, prefix.size());
  }
  if (href.starts_with("/vsi")) return href;
  const std::string decoded = std::filesystem::path(document).replace_filename(percent_decoded(href)).generic_string();
  // Some programs write a path where a URI belongs.
  const std::string literal = std::filesystem::path(document).replace_filename(href).generic_string();
  const auto exists = [](const std::string& path) {
    VSIStatBufL about;
    return VSIStatL(path.c_str(), &about) == 0;
  };
  const bool is_literal = decoded != literal && !exists(decoded) && exists(literal);
  return is_literal ? literal : decoded;
}

}  // namespace

std::string resolve_link(const std::string& href, const std::string& document) {
  if (!url_of(href).empty()) return "/vsicurl/" + url_of(href);
  if (std::string object = object_in_bucket(href); !object.empty()) return object;
  if (!is_remote(document)) return resolve_on_disk(href, document);
  if (is_file_of_own_server(href, document)) return href;
  refuse_local_link(href, document);
  if (url_of(document).empty()) return resolve_in_bucket(href, document);
  return "/vsicurl/" + Url(url_of(document)).follow(href).text();
}

std::string absolute_link(const std::string& href, const std::string& document) {
  if (is_file_of_own_server(href, document)) return href;
  refuse_local_link(href, document);
  if (!scheme_of_link(href).empty() || !object_in_bucket(href).empty()) return href;
  const std::string name = resolve_link(href, document);
  return url_of(name).empty() ? name : url_of(name);
}

}  // namespace geo::io
