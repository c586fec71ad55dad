#include "geo/io/products/folder_tree.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/core/limits.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/products/band_files.hpp"
#include "geo/io/raster/cube_file.hpp"
#include "geo/io/stac/document.hpp"

namespace geo::io {
namespace {

namespace fs = std::filesystem;

class TreeWalk {
 public:
  explicit TreeWalk(const std::string& root) : root_(root) {}

  void visit(const fs::path& folder) {
    if (!visited_.insert(fs::canonical(folder)).second) return;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
      throw_if_cancelled();
      const std::string name = entry.path().filename().string();
      if (name.starts_with('.') || name == "__MACOSX") continue;
      if (++files_ > limits::files_in_folder)
        throw InputError("{} holds more than the limit of {} files", root_, with_commas(limits::files_in_folder));
      add(entry);
    }
    if (error) throw UnreadableError("cannot read {}: {}", folder.string(), error.message());
  }

  FolderTree tree;

 private:
  void add(const fs::directory_entry& entry) {
    const std::string path = entry.path().string();
    std::error_code broken_link;
    const bool is_folder = entry.is_directory(broken_link);
    if (!is_folder && (is_raster_name(path) || is_other_raster_name(path))) {
      tree.rasters.push_back(path);
    } else if (is_archive(path) || is_cube_name(path)) {
      tree.containers.push_back(path);
    } else if (is_folder) {
      visit(entry.path());
    } else if (is_stac_name(path)) {
      tree.stac_files.push_back(path);
    }
  }

  /// Rarer formats, and ENVI's files, which only their headers tell.
  static bool is_other_raster_name(const std::string& path) {
    const std::string ending = ending_of(path);
    if (ending == ".hdf" || ending == ".h5" || ending == ".asc" || ending == ".grd") return true;
    const bool may_be_raw =
        ending.empty() || ending == ".dat" || ending == ".bsq" || ending == ".bil" || ending == ".bip";
    std::error_code missing;
    return may_be_raw && fs::exists(fs::path(path).replace_extension(".hdr"), missing);
  }

  const std::string& root_;
  std::set<fs::path> visited_;
  int files_ = 0;
};

}  // namespace

FolderTree list_folder_tree(const std::string& root) {
  TreeWalk walk(root);
  walk.visit(root);
  for (auto* list : {&walk.tree.rasters, &walk.tree.containers, &walk.tree.stac_files}) std::ranges::sort(*list);
  return std::move(walk.tree);
}

}  // namespace geo::io
