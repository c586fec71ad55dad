#pragma once

#include <cstddef>
#include <string>

namespace geo::io {

/// While it lives, GDAL has its drivers, prints nothing and has landsift's options, on this thread alone. The rest
/// of the program keeps its own settings.
class GdalSettings {
 public:
  GdalSettings();
  GdalSettings(const GdalSettings&) = delete;
  GdalSettings& operator=(const GdalSettings&) = delete;
  ~GdalSettings();

  /// Whether one lives on this thread, or all of the process is landsift's.
  static bool hold_here();

 private:
  char** outer_;
};

/// For a program that does nothing but landsift's jobs: bounds GDAL's cache of decoded blocks, silences GDAL, and
/// allows more open files.
void set_up_process(std::size_t cache_bytes);

/// Lets that cache hold at least so much from now on. It does nothing unless `set_up_process` was called.
void grow_cache(std::size_t bytes);

/// How many files a scene may keep open: a quarter of what the process may, since a batch has up to four scenes open.
int most_open_files();

/// Whether it lies on a server.
bool is_remote(const std::string& path);

std::string gdal_version();
std::string proj_version();

}  // namespace geo::io
