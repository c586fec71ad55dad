#include "geo/io/products/band_files.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>

#include "geo/core/text.hpp"
#include "geo/io/archive.hpp"

namespace geo::io {
namespace fs = std::filesystem;

bool is_raster_name(const std::string& path) {
  constexpr std::array endings{".tif", ".tiff", ".jp2", ".img", ".vrt"};
  return std::ranges::count(endings, ending_of(path)) > 0;
}

std::vector<std::string> rasters_in(const std::string& container) {
  const auto is_other = std::not_fn(is_raster_name);
  std::vector<std::string> paths = files_in(container);
  std::erase_if(paths, is_other);
  if (!paths.empty() || is_archive(container)) return paths;
  // A .SAFE product, or a part of one.
  for (const auto& entry : fs::recursive_directory_iterator(container, fs::directory_options::skip_permission_denied)) {
    const std::string name = entry.path().filename().string();
    if (name == "IMG_DATA" || name == "R10m" || name == "R20m" || name == "R60m")
      std::ranges::remove_copy_if(files_in(entry.path().string()), std::back_inserter(paths), is_other);
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace geo::io
