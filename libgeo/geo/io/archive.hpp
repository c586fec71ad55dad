#pragma once

// Folders and archives, as containers of files. Archives are read in place.

#include <string>
#include <vector>

namespace geo::io {

bool is_archive(const std::string& path);
/// Whether it is GDAL's name for a file in one.
bool is_in_archive(const std::string& path);
/// The last `count` bytes of a file; fewer if they cannot be read.
std::string tail_of(const std::string& path, std::size_t count);

/// Whether one of `files` is the same file, on a disk, in an archive or on a server.
bool is_among(const std::string& path, const std::vector<std::string>& files);

/// The files of a folder, or of an archive in any of its folders, sorted and as GDAL opens them. An archive that ends
/// too soon is an `InputError`.
std::vector<std::string> files_in(const std::string& container);

/// Those of them that hold features; CSV files only if there are no others.
std::vector<std::string> vector_files_in(const std::string& container);

}  // namespace geo::io
