#include "geo/io/dependencies.hpp"

#include <cpl_minixml.h>
#include <cpl_string.h>
#include <libdeflate.h>

#include <filesystem>
#include <fstream>
#include <set>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/hdf5.hpp"

namespace geo::io {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code missing;
  return fs::exists(path, missing);
}

std::uint32_t add_to_checksum(std::uint32_t checksum, const std::string& file, std::size_t most_bytes) {
  constexpr std::size_t piece_bytes = 1 << 16;
  std::error_code missing;
  const std::uint64_t size = fs::file_size(file, missing);
  if (missing) return checksum;
  checksum = libdeflate_crc32(checksum, &size, sizeof size);
  const std::uint64_t step = std::max<std::uint64_t>(piece_bytes, size / (1 + most_bytes / piece_bytes));
  std::ifstream stream(file, std::ios::binary);
  std::vector<char> piece(piece_bytes);
  for (std::uint64_t at = 0; at < size; at += step) {
    stream.seekg(static_cast<std::streamoff>(at)).read(piece.data(), piece_bytes);
    checksum = libdeflate_crc32(checksum, piece.data(), stream.gcount());
  }
  return checksum;
}

class Walk {
 public:
  /// `folder` is where a relative name starts from.
  void visit(std::string name, const fs::path& folder, bool is_source) {
    throw_if_cancelled();
    const auto file = is_remote(name) ? std::nullopt : local_file(name, folder);
    if (!file && !name.starts_with('<')) return add(name);
    if (file && is_there(folder / name)) name = *file;
    std::error_code missing;
    if (!visited_.insert(fs::weakly_canonical(name, missing).string() + (missing ? name : "")).second) return;
    if (file && fs::is_directory(*file, missing)) return add_folder(*file);
    if (file) add(*file);
    if (file && !fs::is_regular_file(*file, missing)) return;  // reading a pipe would empty it
    if (needs_opening(name, is_source)) open(name);
    for (const char* ending : {".aux.xml", ".msk", ".vat.dbf", "-wal"}) {
      if (file && is_there(*file + ending) && fs::file_size(*file + ending, missing) > 0) add(*file + ending);
    }
  }

  std::vector<std::string> files;

 private:
  /// Opening parses the whole of a text format, and would take seconds for the thousands of tiles of a mosaic.
  static bool needs_opening(const std::string& name, bool is_source) {
    const std::string ending = ending_of(name);
    if ((is_source || is_in_archive(name)) && (ending == ".tif" || ending == ".tiff" || ending == ".jp2")) return false;
    return !std::set<std::string>{".csv", ".geojson", ".json", ".kml", ".kmz", ".ods", ".tar", ".xlsx", ".zip"}
                .contains(ending);
  }

  void add(const std::string& file) {
    if (listed_.insert(file).second) files.push_back(file);
  }

  void add_folder(const std::string& folder) {
    for (const std::string& file : vector_files_in(folder)) {
      if (file != folder) visit(file, {}, true);
    }
    if (!GDALIdentifyDriverEx(folder.c_str(), GDAL_OF_RASTER, nullptr, nullptr) && ending_of(folder) != ".gdb") return;
    std::set<std::string> sorted;
    for (const auto& entry : fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
      if (entry.is_regular_file()) sorted.insert(entry.path().string());
    }
    for (const std::string& file : sorted) add(file);
  }

  void open(const std::string& name) {
    silence_hdf5_for(name);
    const Dataset dataset(GDALOpenEx(name.c_str(), GDAL_OF_RASTER | GDAL_OF_VECTOR, nullptr, nullptr, nullptr));
    if (!dataset) return;  // its reader will say why
    check_raw_size(dataset.get(), name);
    const std::string format = GDALGetDriverShortName(GDALGetDatasetDriver(dataset.get()));
    if (format == "GTI") add("the tiles of " + name);  // which GDAL does not list
    CSLConstList xml = format == "OGR_VRT" ? nullptr : GDALGetMetadata(dataset.get(), "xml:VRT");
    const Handle<CPLXMLNode*, CPLDestroyXMLNode> root(xml && *xml           ? CPLParseXMLString(*xml)
                                                      : format == "OGR_VRT" ? CPLParseXMLFile(name.c_str())
                                                                            : nullptr);
    if (root) return visit_sources(root.get(), fs::path(name).parent_path());
    const CPLStringList listed(GDALGetFileList(dataset.get()));
    for (int i = 0; i < listed.size(); ++i) add(local_file(listed[i], {}).value_or(listed[i]));
  }

  /// GDAL's own list stops at the first VRT, and leaves out subdatasets.
  void visit_sources(const CPLXMLNode* node, const fs::path& folder) {
    for (; node; node = node->psNext) {
      if (node->eType != CXT_Element) continue;
      if (EQUAL(node->pszValue, "SourceFilename") || EQUAL(node->pszValue, "SourceDataset") ||
          EQUAL(node->pszValue, "SrcDataSource")) {
        const bool is_relative = CPLTestBool(CPLGetXMLValue(node, "relativeToVRT", "0"));
        visit(CPLGetXMLValue(node, nullptr, ""), is_relative ? folder : fs::path(), true);
      }
      visit_sources(node->psChild, folder);
    }
  }

  std::set<std::string> visited_;
  std::set<std::string> listed_;
};

}  // namespace

std::optional<std::string> local_file(const std::string& name, const fs::path& folder) {
  if (is_there(folder / name)) return (folder / name).string();
  for (std::string piece : split(name, "\":{},?")) {
    if (piece.starts_with("//") && name.starts_with("vrt:")) piece.erase(0, 2);
    bool is_inside = false;
    for (; piece.starts_with("/vsi") || (is_inside && piece.starts_with("vsi")); is_inside = true)
      piece.erase(0, std::min(piece.find('/', 1), piece.size() - 1) + 1);
    if (!is_inside && piece.find('.') != std::string::npos && is_there(folder / piece))
      return (folder / piece).string();
    for (fs::path outer = piece; is_inside && outer.has_relative_path(); outer = outer.parent_path()) {
      if (std::error_code missing; fs::is_regular_file(folder / outer, missing)) return (folder / outer).string();
    }
  }
  return std::nullopt;
}

std::string checksum_of_files(const std::string& path) {
  constexpr std::size_t most_bytes = std::size_t{64} << 20;
  std::vector<std::string> files = files_behind(path);
  std::erase_if(files, [](const std::string& file) {
    return file.ends_with(".aux.xml") || file.ends_with(".ovr") || file.ends_with("-wal");
  });
  std::uint32_t checksum = 0;
  for (const std::string& file : files) checksum = add_to_checksum(checksum, file, most_bytes / files.size());
  return fmt::format("{:08x}", checksum);
}

std::vector<std::string> files_behind(const std::string& path) {
  const GdalSettings settings;
  Walk walk;
  if (!path.empty()) walk.visit(path, {}, false);
  return std::move(walk.files);
}

}  // namespace geo::io
