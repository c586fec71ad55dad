#pragma once

#include <mutex>
#include <string>

#include "geo/platform/process.hpp"

namespace geo::io {

/// A function of NetCDF or HDF5 that GDAL does not offer. Null if GDAL is built without its library.
template <class Function>
Function* find_loaded(const char* name) {
  return reinterpret_cast<Function*>(platform::find_symbol(name));
}

/// HDF5, which NetCDF uses, prints its harmless failures on every thread but the first. This stops it on this thread.
void silence_hdf5();

/// Before GDAL opens `path` on this thread.
void silence_hdf5_for(const std::string& path);

/// NetCDF keeps 16 MB of chunks for each variable that is opened. While this lives, those that this thread opens get
/// next to none, since `CubeCache` keeps them within the memory budget.
class WithoutChunkCache {
 public:
  WithoutChunkCache();
  WithoutChunkCache(const WithoutChunkCache&) = delete;
  WithoutChunkCache& operator=(const WithoutChunkCache&) = delete;
  ~WithoutChunkCache();

 private:
  std::unique_lock<std::mutex> lock_;  // the setting is the whole process's
  std::size_t bytes_ = 0;
  std::size_t slots_ = 0;
  float preemption_ = 0;
};

}  // namespace geo::io
