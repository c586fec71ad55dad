#include "geo/io/products/metadata.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "geo/core/text.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/library.hpp"
#include "geo/io/text_file.hpp"

namespace geo::io {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

/// A folder with more JSON files is no single download, and only those named like the band are read.
constexpr std::size_t most_items_to_try = 8;
constexpr std::size_t largest_item = 1 << 22;

std::optional<Delivery> find_landsat_metadata(const std::string& name, const Paths& neighbours) {
  const auto own = identify_product(name);
  std::map<std::string, std::string> by_prefix;  // the last of a product's three is its XML
  for (const std::string& file : neighbours) {
    if (const auto prefix = landsat_metadata_prefix(file)) by_prefix[*prefix] = file;
  }
  for (const auto& [prefix, file] : by_prefix) {
    if (name.find(prefix) == std::string::npos && (own || by_prefix.size() > 1)) continue;
    Delivery listed = read_landsat_metadata(file);
    if (listed.product && (!own || own->name == listed.product->name)) return listed;
  }
  return std::nullopt;
}

/// An Item that was saved beside its assets may still link to the server that they came from.
std::optional<Delivery> find_stac_item(const std::string& path, Paths files) {
  const std::string name = fs::path(path).filename().string();
  std::erase_if(files, [](const std::string& file) { return ending_of(file) != ".json"; });
  if (files.size() > most_items_to_try)
    std::erase_if(files, [&](const fs::path& file) { return !name.starts_with(file.stem().string()); });
  std::vector<Delivery> items;
  for (const std::string& file : files) {
    const std::string start = read_bytes(file, largest_item);
    if (start.size() == largest_item || start.find("\"stac_version\"") == std::string::npos) continue;
    if (start.find("\"FeatureCollection\"") != std::string::npos || trim(start).starts_with('[')) continue;
    if (auto item = read_stac_item(file, false)) items.push_back(std::move(*item));
  }
  for (const Delivery& item : items) {
    for (const BandFile& asset : item.files) {
      const bool is_its_copy = is_remote(asset.path) && fs::path(without_secrets(asset.path)).filename() == name;
      if (is_among(path, {asset.path}) || (is_its_copy && items.size() == 1)) return item;
    }
  }
  return std::nullopt;
}

/// A SAFE has it above GRANULE/NAME/IMG_DATA, and that may have a folder for each resolution.
std::optional<Delivery> find_sentinel2_metadata(const std::string& path) {
  fs::path folder = is_in_archive(path) ? fs::path(path) : fs::absolute(path).lexically_normal();
  const int levels = folder.generic_string().find("/IMG_DATA/") == std::string::npos ? 1 : 5;
  for (int level = 0; level < levels; ++level) {
    folder = folder.parent_path();
    for (const char* name : sentinel2_metadata_names) {
      const std::string file = (folder / name).generic_string();
      if (VSIStatBufL about; VSIStatL(file.c_str(), &about) == 0) return read_sentinel2_metadata(file);
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_metadata_name(const std::string& path) {
  return landsat_metadata_prefix(path) || std::ranges::count(sentinel2_metadata_names, fs::path(path).filename()) > 0;
}

std::optional<Delivery> read_metadata(const std::string& path) {
  if (landsat_metadata_prefix(path)) return read_landsat_metadata(path);
  if (std::ranges::count(sentinel2_metadata_names, fs::path(path).filename()) > 0) return read_sentinel2_metadata(path);
  return read_stac_item(path, true);
}

std::optional<Delivery> find_metadata(const std::string& path, const Paths& neighbours) {
  const bool may_be_in_safe =
      fs::path(path).generic_string().find("IMG_DATA/") != std::string::npos || ending_of(path) == ".jp2";
  if (neighbours.empty() && !may_be_in_safe) return std::nullopt;
  if (is_remote(path) && !is_in_archive(path)) return std::nullopt;
  if (auto listed = find_landsat_metadata(fs::path(path).filename().string(), neighbours)) return listed;
  // An Item knows whether its provider has applied the offset that the product's own metadata gives.
  if (auto listed = find_stac_item(path, neighbours)) return listed;
  return find_sentinel2_metadata(path);
}

}  // namespace geo::io
