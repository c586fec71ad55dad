#include "geo/io/text_file.hpp"

#include <cpl_string.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "geo/core/error.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/text.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/remote.hpp"

namespace geo::io {
namespace {

void check_text_size(const std::string& path, std::uint64_t bytes) {
  if (bytes > limits::text_bytes)
    throw InputError("{} is larger than the limit of {} MB for a text file", path, limits::text_bytes >> 20);
}

/// 0 if only reading can tell, as for a pipe.
std::uint64_t size_before_reading(const std::string& name) {
  if (name.starts_with("/vsistdin")) return 0;  // GDAL would use it up to measure it
  VSIStatBufL about;
  return VSIStatL(name.c_str(), &about) == 0 ? about.st_size : 0;
}

}  // namespace

std::string read_bytes(const std::string& path, std::size_t limit) {
  const GdalSettings settings;
  errno = 0;
  const Handle<VSILFILE*, VSIFCloseL> file(VSIFOpenL(as_file_name(path).c_str(), "rb"));
  if (!file) throw UnreadableError("cannot open {}: {}", path, std::strerror(errno != 0 ? errno : ENOENT));
  if (limit > limits::text_bytes) check_text_size(path, size_before_reading(as_file_name(path)));
  std::string bytes;
  for (std::array<char, 1 << 16> piece{}; bytes.size() < limit;) {
    const std::size_t count = VSIFReadL(piece.data(), 1, std::min(piece.size(), limit - bytes.size()), file.get());
    if (count == 0 && !VSIFEofL(file.get())) throw UnreadableError("cannot read {}: {}", path, std::strerror(errno));
    if (count == 0) break;
    check_text_size(path, bytes.size() + count);  // before the string doubles to make room
    bytes.append(piece.data(), count);
  }
  return bytes;
}

std::string read_text(const std::string& path, const std::string& encoding) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  const std::string text = encoding.empty() ? read_bytes(path) : to_utf8(read_bytes(path), encoding);
  if (!is_utf8(text))
    throw InputError("{} is not {} text; save it as UTF-8, or name its encoding, as in {}", path,
                     encoding.empty() ? "UTF-8" : encoding, option("encoding", "windows-1252"));
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::vector<std::string> read_paths(const std::string& file, const std::string& encoding) {
  std::vector<std::string> paths;
  for (std::string line : split(read_text(file, encoding), "\r\n")) {
    if (line.starts_with('#')) continue;
    // File managers put quotes round a path that they copy, and spreadsheets separators after it.
    line.erase(line.find_last_not_of(",; \t") + 1);
    if (line.size() > 1 && line.front() == line.back() && (line[0] == '"' || line[0] == '\''))
      line = line.substr(1, line.size() - 2);
    if (!line.empty()) paths.push_back(line);
  }
  if (paths.empty()) throw InputError("{} lists no scene", file);
  return paths;
}

void write_bytes(const std::string& path, std::string_view bytes) {
  write_file(path, [&](std::ostream& file) { file << bytes; });
}

void write_file(const std::string& path, const std::function<void(std::ostream&)>& fill) {
  std::ofstream file(path, std::ios::binary);
  fill(file);
  file.close();
  if (!file)
    throw OutputError("cannot write {}: {}", std::filesystem::path(path).filename().string(), std::strerror(errno));
}

std::string to_base64(std::string_view bytes) {
  const Handle<char*, VSIFree> text(
      CPLBase64Encode(static_cast<int>(bytes.size()), reinterpret_cast<const GByte*>(bytes.data())));
  return text.get();
}

}  // namespace geo::io
