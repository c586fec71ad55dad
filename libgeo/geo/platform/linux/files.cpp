#include "geo/platform/files.hpp"

#include <fcntl.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace geo::platform {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

/// Adds a byte at the end, and takes it off again.
std::error_code try_to_grow(int descriptor, off_t size) {
  if (pwrite(descriptor, "", 1, size) == 1) return ftruncate(descriptor, size) == 0 ? std::error_code() : last_error();
  const bool has_no_room = errno == ENOSPC || errno == EFBIG || errno == EDQUOT;
  return has_no_room ? last_error() : std::error_code();
}

}  // namespace

std::optional<FileStamp> stamp_of(const fs::path& file) {
  const auto nanoseconds = [](const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; };
  struct stat about {};
  if (stat(file.c_str(), &about) != 0) return std::nullopt;
  if (!S_ISREG(about.st_mode) || about.st_mtim.tv_sec == 0) return std::nullopt;
  return FileStamp{about.st_size, nanoseconds(about.st_mtim), nanoseconds(about.st_ctim)};
}

std::error_code why_unreadable(const fs::path& file) {
  return access(file.c_str(), R_OK) == 0 ? std::error_code() : last_error();
}

std::vector<std::string> paths_matching(const std::string& pattern) {
  std::string escaped;
  for (const char letter : pattern) {
    if (std::strchr("?[\\", letter)) escaped += '\\';
    escaped += letter;
  }
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, globfree);
  glob(escaped.c_str(), GLOB_TILDE, nullptr, &found);
  return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

fs::path make_private_folder(const fs::path& prefix) {
  std::string folder = prefix.string() + "XXXXXX";
  if (!mkdtemp(folder.data())) throw fs::filesystem_error("mkdtemp", prefix, last_error());
  return folder;
}

bool make_own_folder(const std::filesystem::path& folder) {
  mkdir(folder.c_str(), S_IRWXU);
  struct stat about {};
  return lstat(folder.c_str(), &about) == 0 && S_ISDIR(about.st_mode) && about.st_uid == geteuid();
}

void begin_flush(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
  close(descriptor);
}

std::error_code flush_and_check(const fs::path& file) {
  const auto size = static_cast<off_t>(fs::file_size(file));
  const int descriptor = open(file.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return {};  // an object store lets a file be written only once
  std::error_code error = try_to_grow(descriptor, size);
  if (!error) {
    const bool has_failed = fsync(descriptor) != 0 && errno != EINVAL;  // EINVAL: this file system has no flush
    if (has_failed) error = last_error();
  }
  close(descriptor);
  return error;
}

FileLock::FileLock(const fs::path& file) : handle_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (handle_ < 0) throw fs::filesystem_error("open", file, last_error());
}

FileLock::~FileLock() { close(static_cast<int>(handle_)); }

FileLock::Outcome FileLock::try_lock() const {
  if (flock(static_cast<int>(handle_), LOCK_EX | LOCK_NB) == 0) return Outcome::locked;
  return errno == EWOULDBLOCK ? Outcome::held_by_another : Outcome::unsupported;
}

}  // namespace geo::platform
