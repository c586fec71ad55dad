// What std::filesystem cannot do with local files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace geo::platform {

struct FileStamp {
  std::int64_t size = 0;
  std::int64_t modified = 0;  ///< in nanoseconds
  std::int64_t changed = 0;   ///< the same of its inode, which no program can set back
};

/// None unless it is a local file with a time.
std::optional<FileStamp> stamp_of(const std::filesystem::path& file);

/// Why the file cannot be read, if it cannot. It is not opened, so a pipe loses nothing.
std::error_code why_unreadable(const std::filesystem::path& file);

/// In order. Only * is special in the pattern, and a ~ at its start.
std::vector<std::string> paths_matching(const std::string& pattern);

/// Makes a folder that only this user may enter, named `prefix` and some random letters. Throws a `filesystem_error`.
std::filesystem::path make_private_folder(const std::filesystem::path& prefix);

/// Makes such a folder under this very name. Returns whether it is there now, and is this user's alone.
bool make_own_folder(const std::filesystem::path& folder);

/// Begins to send a file to the disk. Any error is left to `flush_and_check`.
void begin_flush(const std::filesystem::path& file);

/// Waits until a file is on the disk, since some file systems report a full disk only then. It also fails if the file
/// cannot take another byte, as one that was cut short cannot.
std::error_code flush_and_check(const std::filesystem::path& file);

/// A lock among processes. It ends with this object, or with the process however that ends.
class FileLock {
 public:
  enum class Outcome { locked, held_by_another, unsupported };

  /// Makes the file if there is none, and does not lock it yet. Throws a `filesystem_error`.
  explicit FileLock(const std::filesystem::path& file);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  Outcome try_lock() const;

 private:
  std::intptr_t handle_;
};

}  // namespace geo::platform
