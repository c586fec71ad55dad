#include "geo/io/text_file.hpp"

#include <cpl_csv.h>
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

namespace geo::io {
namespace {

constexpr int most_title_lines = 30;

std::optional<Table> try_separator(const std::string& path, char separator,
                                   const std::function<bool(const std::vector<std::string>&)>& is_header) {
  const Handle<VSILFILE*, VSIFCloseL> file(VSIFOpenL(path.c_str(), "rb"));
  if (!file) throw InputError("cannot open {}", path);
  Table table;
  for (int line = 1; !table.header.empty() || line <= most_title_lines; ++line) {
    const Handle<char**, CSLDestroy> parsed(CSVReadParseLine2L(file.get(), separator));
    if (!parsed) break;
    std::vector<std::string> cells;
    for (char** cell = parsed.get(); *cell; ++cell) cells.push_back(trim(*cell));
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (table.header.empty()) {
      if (is_header(cells)) table.header = cells;
    } else if (cells.size() > table.header.size()) {
      throw InputError("{}, line {}: {} cells under a header of {}; put quotes round a value that holds a '{}'", path,
                       line, cells.size(), table.header.size(), separator);
    } else if (!cells.empty() && cells != table.header && !(cells.size() == 1 && cells[0].starts_with("# "))) {
      cells.resize(table.header.size());
      table.rows.push_back({line, std::move(cells)});
    }
  }
  if (table.header.empty()) return std::nullopt;
  return table;
}

}  // namespace

std::string read_bytes(const std::string& path, std::size_t limit) {
  const GdalSettings settings;
  errno = 0;
  const Handle<VSILFILE*, VSIFCloseL> file(VSIFOpenL(path.c_str(), "rb"));
  if (!file) throw InputError("cannot open {}: {}", path, std::strerror(errno != 0 ? errno : ENOENT));
  std::string bytes;
  // A pipe has no size to ask for.
  for (std::array<char, 1 << 16> piece{}; bytes.size() < limit;) {
    const std::size_t count = VSIFReadL(piece.data(), 1, std::min(piece.size(), limit - bytes.size()), file.get());
    if (count == 0 && !VSIFEofL(file.get())) throw InputError("cannot read {}: {}", path, std::strerror(errno));
    if (count == 0) break;
    bytes.append(piece.data(), count);
    if (bytes.size() > limits::text_bytes)
      throw InputError("{} is larger than the limit of {} MB for a text file", path, limits::text_bytes >> 20);
  }
  return bytes;
}

std::string read_text(const std::string& path) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  const std::string text = read_bytes(path);
  if (!is_utf8(text)) throw InputError("{} is not UTF-8 text; save it with that encoding", path);
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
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

std::optional<std::size_t> find_column(const std::vector<std::string>& header,
                                       std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    auto found = std::ranges::find(header, name);
    if (found == header.end()) found = std::ranges::find(header, casefold(name), casefold);
    if (found != header.end()) return found - header.begin();
  }
  return std::nullopt;
}

Table read_table(const std::string& path, const std::function<bool(const std::vector<std::string>&)>& is_header,
                 std::string_view expected) {
  // GDAL's parser reads to the end of the file in search of a closing quote, and drops those rows without a word.
  if (std::ranges::count(read_text(path), '"') % 2 != 0)
    throw InputError("{} has a quotation mark that is never closed", path);
  for (const char separator : {',', ';', '\t', '|'}) {
    if (auto table = try_separator(path, separator, is_header)) return *table;
  }
  throw InputError("{} has no header row with {}", path, expected);
}

std::optional<double> parse_cell_number(std::string_view text) {
  std::string plain = casefold(text);  // which turns no-break spaces into plain ones
  if (plain.starts_with("\u2212")) plain.replace(0, std::strlen("\u2212"), "-");
  std::erase_if(plain, [](char letter) { return letter == ' ' || letter == '\''; });
  const std::size_t last = plain.find_last_of(".,");
  if (last != std::string::npos) {
    const char mark = plain[last];
    const bool repeated = std::ranges::count(plain, mark) > 1;
    std::erase(plain, repeated == (mark == ',') ? ',' : '.');
    std::ranges::replace(plain, ',', '.');
  }
  return parse_number(plain);
}

}  // namespace geo::io
