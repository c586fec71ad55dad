#pragma once

// Files on servers.

#include <functional>
#include <string>
#include <vector>

namespace geo::io {

class GdalErrors;

/// A plain URL as GDAL's file functions take it. Any other name stays as it is.
std::string as_file_name(const std::string& path);

/// Makes GDAL read a plain URL in place while `GdalSettings` hold, also one that a VRT refers to. Its own HTTP driver
/// misses sidecars, and copies what it cannot open to /tmp/NAME, which it then deletes, whoever owned that name.
void read_urls_in_place();

/// The sidecars that change how a file is read. GDAL looks for none beside a URL with a query.
std::vector<std::string> sidecars_to_ask_for(const std::string& path);

/// An `InputError` if the server fails on a sidecar of the file at `path`. GDAL would take that for a sidecar that does
/// not exist, and go on without its nodata value, its mask or its CRS. It remembers the answers, and asks no more.
/// Returns the names of those that are there.
std::vector<std::string> ask_for_sidecars(const std::string& path);

/// Whether a server may have broken off within an answer, and so have caused these `errors` on the file at `path`.
/// GDAL takes such an answer for the end of the file, so nothing but another try tells it from damage.
bool may_have_been_cut(const std::string& path, const GdalErrors& errors);

/// Calls `use` again if it fails on an answer that may have been cut, as often as GDAL_HTTP_MAX_RETRY says. Before
/// that, `close` must drop the handles that `use` has read through, and GDAL forgets what it has of the file.
void retry_if_cut(const std::string& path, const std::function<void()>& use, const std::function<void()>& close = {});

}  // namespace geo::io
