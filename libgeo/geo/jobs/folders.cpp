#include "geo/jobs/folders.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "geo/core/text.hpp"
#include "geo/platform/paths.hpp"

namespace geo::jobs {
namespace {

using platform::separators;

/// Of the first separator from `start` on.
std::size_t next_separator(const std::string& text, std::size_t start) { return text.find_first_of(separators, start); }

bool may_start_path(const std::string& text, std::size_t at) {
  return at == 0 || std::strchr(" ,;:'\"({=", text[at - 1]) || std::strchr(separators, text[at - 1]);
}

void cut_absolute_folders(std::string& text) {
  for (std::size_t at = next_separator(text, 0); at != std::string::npos; at = next_separator(text, at + 1)) {
    const std::size_t end = std::min(text.find(' ', at), text.size());
    const bool has_name = end > at + 1;
    if (has_name && may_start_path(text, at)) text.erase(at, text.find_last_of(separators, end - 2) + 1 - at);
  }
}

}  // namespace

std::string without_folders(const std::string& path) {
  const std::string plain = without_secrets(path);
  std::string trimmed = plain.substr(0, plain.find_last_not_of(std::string(".") + separators) + 1);
  if (trimmed.empty()) return ".";
  const std::size_t slash = trimmed.find_last_of(separators);
  if (slash == std::string::npos) return trimmed;
  std::string name = trimmed.substr(slash + 1);
  std::erase(name, '"');  // whose partner stood before the folder, as in NETCDF:"folder/a.nc":red
  return name;
}

Folders::Folders() {
  std::error_code unknown;
  add((std::filesystem::current_path(unknown) / "file").string());
}

void Folders::add(const std::string& path) {
  const std::string plain = without_secrets(path);
  const std::size_t end = plain.find_last_not_of(separators);
  for (std::size_t slash = next_separator(plain, 1); slash < end; slash = next_separator(plain, slash + 1))
    folders_.insert(plain.substr(0, slash + 1));
}

std::string Folders::cut_from(std::string text) const {
  for (const std::string& folder : folders_) {
    for (std::size_t at = text.find(folder); at != std::string::npos; at = text.find(folder, at + 1)) {
      if (may_start_path(text, at)) text.erase(at, folder.size());
    }
  }
  cut_absolute_folders(text);
  return text;
}

}  // namespace geo::jobs
