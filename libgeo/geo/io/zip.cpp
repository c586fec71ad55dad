#include "geo/io/zip.hpp"

#include <cpl_string.h>
#include <libdeflate.h>

#include <cstring>
#include <filesystem>
#include <map>
#include <set>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/core/parallel.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/dependencies.hpp"
#include "geo/io/gdal.hpp"

namespace geo::io {
namespace {

constexpr std::string_view zip_prefix = "/vsizip/";

struct ZipEntry {
  std::string name;
  bool is_compressed = false;
  std::uint32_t checksum = 0;
};

/// The little-endian number at `offset`; 0 beyond the end.
template <class Number>
Number number_at(std::string_view bytes, std::size_t offset) {
  Number number = 0;
  if (offset + sizeof number <= bytes.size()) std::memcpy(&number, &bytes[offset], sizeof number);
  return number;
}

/// From the directory at the end of a zip. The offsets are those of PKWARE's APPNOTE, sections 4.3.12 to 4.3.16.
std::vector<ZipEntry> entries_of(const std::string& zip) {
  constexpr std::size_t longest_ending = (1 << 16) + 128;  // with a comment, and with the records of ZIP64
  const std::string ending = tail_of(zip, longest_ending);
  const std::size_t end = ending.rfind("PK\5\6");
  if (end == std::string::npos) return {};
  constexpr std::size_t locator_bytes = 20;
  const bool is_zip64 = end >= locator_bytes && ending.compare(end - locator_bytes, 4, "PK\6\7") == 0;
  const std::size_t record = is_zip64 ? ending.rfind("PK\6\6", end) : end;
  if (record == std::string::npos) return {};
  const std::uint64_t size =
      is_zip64 ? number_at<std::uint64_t>(ending, record + 40) : number_at<std::uint32_t>(ending, record + 12);

  constexpr std::size_t fixed_bytes = 46;
  const std::string directory = tail_of(zip, std::min<std::uint64_t>(size, 1 << 28) + ending.size() - record);
  std::vector<ZipEntry> entries;
  for (std::size_t at = 0; at + fixed_bytes <= directory.size() && directory.compare(at, 4, "PK\1\2") == 0;) {
    const auto field = [&](std::size_t offset) { return number_at<std::uint16_t>(directory, at + offset); };
    entries.push_back(
        {directory.substr(at + fixed_bytes, field(28)), field(10) != 0, number_at<std::uint32_t>(directory, at + 16)});
    at += fixed_bytes + field(28) + field(30) + field(32);
  }
  return entries;
}

/// A member with those beside it that share its stem, such as a shapefile's parts or a raster's .aux.xml.
std::vector<std::string> with_its_sidecars(const std::filesystem::path& member) {
  const CPLStringList names(VSIReadDir(member.parent_path().generic_string().c_str()));
  const std::string start = member.stem().string() + '.';
  std::vector<std::string> members;
  for (int i = 0; i < names.size(); ++i) {
    if (std::string_view(names[i]).starts_with(start))
      members.push_back((member.parent_path() / names[i]).generic_string());
  }
  return members;
}

/// Each with its zip. Of a zip that is given whole, or that a VRT refers to, they are all of its members.
void add_zipped_members(const std::string& path, std::map<std::string, std::string>& members) {
  const bool is_member = path.starts_with(zip_prefix);
  const bool may_be_zipped = is_member || ending_of(path) == ".zip" || ending_of(path) == ".vrt";
  if (!may_be_zipped || is_remote(path)) return;
  for (const std::string& zip : is_member ? std::vector{local_file(path, {}).value_or("")} : files_behind(path)) {
    if (ending_of(zip) != ".zip") continue;
    const bool names_member = is_member && ending_of(path) != ".zip";
    for (const std::string& member : names_member ? with_its_sidecars(path) : files_in(zip)) members[member] = zip;
  }
}

/// None if it cannot be read to its end.
std::optional<std::uint32_t> checksum_of_member(const std::string& member) {
  const GdalErrors errors;
  const Handle<VSILFILE*, VSIFCloseL> file(VSIFOpenL(member.c_str(), "rb"));
  if (!file) return std::nullopt;
  std::vector<char> piece(1 << 18);
  std::uint32_t checksum = 0;
  while (const std::size_t count = VSIFReadL(piece.data(), 1, piece.size(), file.get())) {
    throw_if_cancelled();
    checksum = libdeflate_crc32(checksum, piece.data(), count);
  }
  return errors.failed() ? std::nullopt : std::optional(checksum);
}

}  // namespace

bool is_deflated(const std::string& path) {
  const std::size_t start = zip_prefix.size() + 1;
  const std::size_t end = path.rfind("}/");
  if (!path.starts_with(zip_prefix) || end == std::string::npos) return false;
  const std::vector<ZipEntry> entries = entries_of(path.substr(start, end - start));
  const auto found = std::ranges::find(entries, path.substr(end + 2), &ZipEntry::name);
  return found != entries.end() && found->is_compressed;
}

void check_zipped(const std::vector<std::string>& paths) {
  const GdalSettings settings;
  std::map<std::string, std::string> zip_of_member;
  for (const std::string& path : paths) add_zipped_members(path, zip_of_member);

  // GDAL respells names, so a member is whole if its checksum is that of any entry.
  std::map<std::string, std::set<std::uint32_t>> checksums;
  for (const auto& [member, zip] : zip_of_member) {
    if (checksums.contains(zip)) continue;
    for (const ZipEntry& entry : entries_of(zip)) checksums[zip].insert(entry.checksum);
    if (!checksums.contains(zip)) throw UnreadableError("{} is damaged: its list of members cannot be read", zip);
  }
  const std::vector<std::pair<std::string, std::string>> members(zip_of_member.begin(), zip_of_member.end());
  parallel_each(members.size(), [&](std::size_t i) {
    const auto& [member, zip] = members[i];
    const std::optional<std::uint32_t> checksum = checksum_of_member(member);
    if (checksum && checksums.at(zip).contains(*checksum)) return;
    throw UnreadableError("{} is damaged: the checksum of {} is wrong; download it again", zip,
                          std::filesystem::path(member).filename().string());
  });
}

}  // namespace geo::io
