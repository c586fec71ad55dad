#include "geo/io/archive.hpp"

#include <cpl_string.h>

#include <filesystem>
#include <set>

#include "geo/core/error.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/remote.hpp"

namespace geo::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view tar_prefix = "/vsitar/";
constexpr std::size_t tar_block = 512;

/// Empty if it is no archive. The last ending is that of the Semi-Automatic Classification Plugin's training files.
std::string archive_prefix(const std::string& path) {
  const std::string ending = ending_of(path);
  if (ending == ".tar" || ending == ".tgz" || casefold(path).ends_with(".tar.gz")) return std::string(tar_prefix);
  return ending == ".zip" || ending == ".scp" || ending == ".scpx" ? "/vsizip/" : "";
}

/// A tar has no index, so GDAL lists one that was cut off as far as it goes. A whole one holds all of its last member,
/// and ends in a block of zeros.
void check_tar_is_whole(const std::string& path, const std::string& last_member) {
  const std::string plain = ending_of(path) == ".tar" ? path : "/vsigzip/" + path;
  VSIStatBufL about;
  const bool is_cut =
      VSIStatL(last_member.c_str(), &about) == 0 && about.st_size > 0 && tail_of(last_member, 1).empty();
  if (is_cut || tail_of(plain, tar_block) != std::string(tar_block, '\0'))
    throw UnreadableError("{} is truncated: it ends at {}", path, fs::path(last_member).filename().string());
}

std::vector<std::string> members_of(const std::string& archive) {
  const GdalErrors errors;
  const std::string root = archive_prefix(archive) + '{' + as_file_name(archive) + '}';
  const CPLStringList names(VSIReadDirRecursive(root.c_str()));
  if (names.empty()) fail_to_read(archive, errors);
  std::vector<std::string> members;
  for (int i = 0; i < names.size(); ++i) {
    if (!std::string_view(names[i]).ends_with('/')) members.push_back(root + '/' + names[i]);
  }
  if (root.starts_with(tar_prefix) && !members.empty()) check_tar_is_whole(as_file_name(archive), members.back());
  if (errors.failed()) fail_to_read(archive, errors);  // such as the checksum of a .tar.gz
  return members;
}

}  // namespace

bool is_archive(const std::string& path) {
  return !archive_prefix(path).empty() && !path.starts_with(archive_prefix(path));
}

bool is_in_archive(const std::string& path) { return path.starts_with(tar_prefix) || path.starts_with("/vsizip/"); }

std::string tail_of(const std::string& path, std::size_t count) {
  const Handle<VSILFILE*, VSIFCloseL> file(VSIFOpenL(path.c_str(), "rb"));
  if (!file || VSIFSeekL(file.get(), 0, SEEK_END) != 0) return "";
  const vsi_l_offset size = VSIFTellL(file.get());
  std::string bytes(std::min<vsi_l_offset>(count, size), '\0');
  if (VSIFSeekL(file.get(), size - bytes.size(), SEEK_SET) != 0) return "";
  bytes.resize(VSIFReadL(bytes.data(), 1, bytes.size(), file.get()));
  return bytes;
}

bool is_among(const std::string& path, const std::vector<std::string>& files) {
  const auto plain = [](const std::string& name) { return join(split(without_secrets(as_file_name(name)), "{}"), ""); };
  return std::ranges::any_of(files, [&](const std::string& file) {
    std::error_code missing;
    return fs::equivalent(path, file, missing) || plain(path) == plain(file);
  });
}

std::vector<std::string> files_in(const std::string& container) {
  std::vector<std::string> files;
  if (is_archive(container)) {
    files = members_of(container);
  } else {
    for (const auto& entry : fs::directory_iterator(container)) files.push_back(entry.path().string());
  }
  std::erase_if(files, [](const fs::path& file) { return file.filename().string().starts_with('.'); });
  std::ranges::sort(files);
  return files;
}

std::vector<std::string> vector_files_in(const std::string& container) {
  const std::set<std::string> endings{".shp", ".gpkg", ".geojson", ".kml", ".kmz", ".gml", ".fgb", ".tab"};
  std::set<std::string> layers;
  std::vector<std::string> tables;
  for (const std::string& file : files_in(container)) {
    if (endings.contains(ending_of(file))) layers.insert(file);
    if (ending_of(file) == ".gdbtable") layers.insert(fs::path(file).parent_path().string());
    if (ending_of(file) == ".csv") tables.push_back(file);
  }
  return layers.empty() ? tables : std::vector<std::string>(layers.begin(), layers.end());
}

}  // namespace geo::io
