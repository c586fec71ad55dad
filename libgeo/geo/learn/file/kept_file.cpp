#include "geo/learn/file/kept_file.hpp"

#include <optional>

#include "geo/core/text.hpp"

namespace geo {
namespace {

namespace fs = std::filesystem;

constexpr char hash_sign = '#';

bool has_star(const fs::path& path) { return path.string().find('*') != std::string::npos; }

std::string hidden_name(const fs::path& folder_name) { return hash_sign + hash_of(folder_name.string()); }

std::optional<fs::path> find_folder(const fs::path& parent, const std::string& hidden) {
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, unreadable)) {
    if (hidden_name(entry.path().filename()) == hidden) return entry.path();
  }
  return std::nullopt;
}

std::optional<fs::path> follow(const fs::path& stored, fs::path place) {
  for (const fs::path& step : stored.parent_path()) {
    const auto next = step.string().starts_with(hash_sign) ? find_folder(place, step.string()) : place / step;
    if (!next) return std::nullopt;
    place = *next;
  }
  return (place / stored.filename()).lexically_normal();
}

}  // namespace

std::string path_to_store(const std::string& path, const fs::path& folder) {
  if (!fs::path(path).is_absolute()) return path;
  const fs::path relative = fs::path(path).lexically_relative(fs::weakly_canonical(fs::absolute(folder)));
  fs::path stored;
  for (const fs::path& step : relative.parent_path()) {
    // From the * of a mask on, the steps are a pattern and no one folder.
    const bool stays = step == ".." || has_star(stored / step);
    stored /= stays ? step.string() : hidden_name(step);
  }
  return (stored / relative.filename()).generic_string();
}

std::string find_stored_path(const std::string& stored, const fs::path& folder) {
  if (fs::path(stored).is_absolute()) return stored;
  const fs::path home = fs::weakly_canonical(fs::absolute(folder));
  std::error_code missing;
  const std::optional<fs::path> found = follow(stored, home);
  if (found && (has_star(stored) || fs::exists(*found, missing))) return found->string();
  const fs::path beside = home / fs::path(stored).filename();
  return fs::exists(beside, missing) ? beside.string() : stored;
}

}  // namespace geo
