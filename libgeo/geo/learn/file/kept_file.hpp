#pragma once

#include <filesystem>
#include <string>

namespace geo {

/// A DEM, an extra raster or the masks that a model was trained with, and that it finds again by itself.
struct KeptFile {
  std::string option;  ///< "dem", "extra" or "mask"
  /// GDAL's name for it is these three in a row, as in /vsizip/ + /data/dem.zip + /dem.tif.
  std::string before;
  std::string path;  ///< absolute, unless the file's place is not known
  std::string after;
  std::string checksum;  ///< empty if it is not known

  bool is_placed() const { return std::filesystem::path(path).is_absolute(); }
};

/// How a model in `folder` stores a path: relative to itself, with a hash in place of each folder's name.
std::string path_to_store(const std::string& path, const std::filesystem::path& folder);

/// The reverse, which looks for the folders whose names have those hashes, and then beside the model. If there is no
/// such file, the path stays as it was stored.
std::string find_stored_path(const std::string& stored, const std::filesystem::path& folder);

}  // namespace geo
