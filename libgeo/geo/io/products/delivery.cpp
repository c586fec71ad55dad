#include "geo/io/products/delivery.hpp"

#include <cpl_string.h>

#include <filesystem>

#include "geo/catalogue/band_names.hpp"
#include "geo/core/error.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/products/band_files.hpp"
#include "geo/io/products/metadata.hpp"
#include "geo/io/raster/raster_file.hpp"

namespace geo::io {
namespace {

namespace fs = std::filesystem;
using Form = Delivery::Form;
using Paths = std::vector<std::string>;
using Role = LayerName::Role;

std::string file_name_of(const std::string& path) { return fs::path(without_secrets(path)).filename().string(); }
std::string folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path().string() : "."; }

/// Its files and folders, on a disk or in an archive. A server is not asked.
Paths listing_of(const std::string& folder) {
  Paths entries;
  const bool is_on_server = is_remote(folder) && !is_in_archive(folder);
  const CPLStringList names(is_on_server ? nullptr : VSIReadDir(folder.empty() ? "." : folder.c_str()));
  for (int i = 0; i < names.size(); ++i) {
    if (names[i][0] != '.') entries.push_back((fs::path(folder) / names[i]).generic_string());
  }
  std::ranges::sort(entries);
  return entries;
}

void add_rasters_of_scene(const std::string& folder, std::vector<NamedFile>& rasters) {
  for (const std::string& entry : listing_of(folder)) {
    if (is_part_of_scene(fs::path(entry).filename().string())) {
      add_rasters_of_scene(entry, rasters);
    } else if (is_raster_name(entry)) {
      rasters.emplace_back(entry);
    }
  }
}

/// Band 8 is panchromatic on Landsat 7 to 9, and near infrared on Sentinel-2, which writes B08 and has a B8A and a B12.
bool is_panchromatic(const NamedFile& file, const std::vector<NamedFile>& all, const Fact<Product>& product) {
  if (product) return product->band(file.name.word).value_or(BandFacts{}).common_name == "pan";
  if (file.name.word != "B8" && !file.stem.ends_with("_80")) return false;
  const int width = RasterFile(file.path).info().grid.width;
  return std::ranges::all_of(all, [&](const NamedFile& other) {
    return &other == &file || (other.name.word != "B12" && RasterFile(other.path).info().grid.width < width);
  });
}

/// Without metadata, the names tell: of the files, of what holds them, or of the bands.
void identify_by_names(Delivery& delivery, const FileGroup& group, const std::string& container,
                       Neighbours& neighbours) {
  const NamedFile& first = group.files[0];
  delivery.product.fall_back_on(group.product, Source::name);
  if (first.name.role != Role::band) return;
  const bool knows_level = delivery.product && delivery.product->name != "Sentinel-2";
  for (const std::string& folder : {container, scene_name(folder_of(fs::path(first.folder) / "."))}) {
    const std::optional<Product> product = knows_level ? std::nullopt : identify_product(folder);
    const bool agrees = product && (!delivery.product || product->bands.data() == delivery.product->bands.data());
    if (agrees) delivery.product = {product, Source::name};
  }
  if (delivery.product || !find_band_token(first.name.word)) return;
  Paths names;
  for (const NamedFile& file : group.files)
    names.push_back(file.name.variant == "sr" ? "sr_" + file.name.word : file.name.word);
  for (const NamedFile& file : neighbours.quality_files(first).of(first, delivery, true))
    names.push_back(file.name.word);
  delivery.product = {identify_by_bands(names), Source::name};
}

/// Gives each band file what the metadata lists for its band, or else what the table of products has.
void describe_files(Delivery& delivery, const FileGroup& group, std::vector<BandFile> listed, bool should_be_complete) {
  const auto stem_of = [](const BandFile& file) { return stem_or_variable(file.path); };
  for (const NamedFile& named : group.files) {
    if (group.files.size() > 1 && !group.is_in_given_order && is_panchromatic(named, group.files, delivery.product))
      continue;
    BandFile& file = delivery.files.emplace_back(BandFile{named.path});
    auto facts =
        delivery.product && named.name.role == Role::band ? delivery.product->band(named.name.word) : std::nullopt;
    auto found = std::ranges::find(listed, named.stem, stem_of);
    if (found == listed.end() && facts) {
      found = std::ranges::find(listed, facts->common_name,
                                [](const BandFile& other) { return other.bands[0].common_name; });
      const int finest = found == listed.end() ? 0 : LayerName(stem_of(*found)).metres;
      if (should_be_complete && !facts->is_atmospheric() && finest > 0 && named.name.metres > finest)
        delivery.coarser.push_back(file_name_of(found->path));
    }
    if (found != listed.end()) {
      file.bands = found->bands;
      listed.erase(found);
    } else if (facts) {
      if (facts->has_unknown_offset && facts->units && delivery.baseline) {
        const double scale = facts->units->scale;
        facts->set_units(Units{scale, sentinel2_offset(*delivery.baseline) * scale}, Source::name);
      }
      file.bands = {*facts};
    }
  }
  for (const BandFile& file : listed) {
    if (should_be_complete && !is_remote(file.path) && file.bands[0].common_name != "pan")
      delivery.missing.push_back({file_name_of(file.path), file.bands});
  }
}

void find_quality_file(Delivery& delivery, const NamedFile& first, Neighbours& neighbours, const Paths& overlays) {
  const bool is_loose = delivery.form == Form::rasters;
  const bool is_product_file = delivery.product && delivery.product->is_one_file;
  if (is_loose && first.name.role != Role::band && !is_product_file && !neighbours.are_given()) return;
  // The user who names band files has not named a layer beside them, so it counts only if its codes are known.
  const bool only_known = is_loose && !neighbours.are_given();
  std::vector<NamedFile> files = neighbours.quality_files(first).of(first, delivery, only_known);
  std::erase_if(files, [&](const NamedFile& file) { return file.path == first.path; });
  if (files.empty()) return;
  const std::string& word = files[0].name.word;
  delivery.quality = {.name = word, .path = files[0].path, .layer = delivery.layer_named(word)};
  for (const NamedFile& file : files) delivery.quality.is_taken |= is_among(file.path, overlays);
}

/// The name that tells which processing a band file is of. Sentinel-2's files have that only in their product's name.
std::string name_of_processing(const std::string& path, const NamedFile& file) {
  const std::size_t level = path.rfind("_MSIL");
  constexpr std::size_t length = std::string_view("_MSIL2A_20240611T100031_N0510_R122_T33TWG_20240611T134512").size();
  if (level != std::string::npos) return path.substr(level, length);
  return file.name.moment ? file.stem : fs::path(file.folder).filename().string();
}

/// The scene among `rasters`.
Delivery from_rasters(const Given& given, const Paths& rasters, const Paths& overlays) {
  std::vector<NamedFile> candidates;
  for (const std::string& path : rasters) {
    if (!is_among(path, overlays)) candidates.emplace_back(path);
  }
  Neighbours neighbours;
  return describe_group(only_scene_among(candidates, given.name), given, neighbours, overlays);
}

Delivery from_metadata(const std::string& path, Delivery listed, const Paths& overlays) {
  if (listed.form == Form::item) {
    listed.quality.is_taken = is_among(listed.quality.path, overlays);
    return listed;
  }
  if (is_remote(path) || is_in_archive(path))
    throw InputError("{} is not on a disk; give the product's archive, its STAC Item or its band files", path);
  // Several Landsat products may have been unpacked into one folder.
  Paths rasters = rasters_in(folder_of(path));
  std::erase_if(rasters, [prefix = landsat_metadata_prefix(path).value_or("")](const std::string& file) {
    return file_name_of(file).find(prefix) == std::string::npos && identify_product(file_name_of(file));
  });
  if (rasters.empty() && !listed.files.empty())
    throw InputError("{} lists {} and other bands, but none is beside it", path, listed.files[0].path);
  return from_rasters({path, Form::whole, std::move(listed)}, rasters, overlays);
}

bool are_of_one_scene(const NamedFile& one, const NamedFile& other) {
  const auto is_band = [](const NamedFile& file) { return file.name.role == Role::band; };
  return is_band(one) && is_band(other) && one.folder == other.folder && one.name.family == other.name.family;
}

}  // namespace

Neighbours::Neighbours(const std::vector<NamedFile>* rasters) {
  if (rasters) given_.emplace(*rasters);
}

const Paths& Neighbours::metadata_files(const NamedFile& file) {
  const std::string folder = fs::path(file.path).parent_path().string();
  const std::scoped_lock lock(mutex_);
  const auto [found, is_new] = metadata_.try_emplace(folder);
  if (!is_new) return found->second;
  for (const std::string& entry : listing_of(folder)) {
    const std::string ending = casefold(fs::path(entry).extension().string());
    const bool is_text = ending == ".json" || ending == ".xml" || ending == ".txt";
    if (is_text && !entry.ends_with(".aux.xml")) found->second.push_back(entry);
  }
  return found->second;
}

const QualityFiles& Neighbours::quality_files(const NamedFile& file) {
  if (given_) return *given_;
  const std::scoped_lock lock(mutex_);
  if (const auto found = quality_.find(file.folder); found != quality_.end()) return found->second;
  std::vector<NamedFile> rasters;
  add_rasters_of_scene(file.folder, rasters);
  return quality_.emplace(file.folder, QualityFiles(rasters)).first->second;
}

Delivery describe_group(FileGroup group, const Given& given, Neighbours& neighbours, const Paths& overlays) {
  const GdalSettings settings;
  const NamedFile& first = group.files[0];
  const bool is_loose = given.form == Form::rasters;
  Delivery delivery{.name = given.name, .form = given.form, .left_out = std::move(group.left_out)};
  std::optional<Delivery> listed = given.listed;
  if (!listed && (!is_loose || first.name.role == Role::band))
    listed = find_metadata(first.path, neighbours.metadata_files(first));
  // Reflectances that were ordered from Level-1 come with the metadata of Level-1.
  const bool is_of_other_level = listed && listed->product && group.product && group.product->is_landsat() &&
                                 listed->product->name != group.product->name && group.product->reflectance;
  if (is_of_other_level) listed.reset();
  if (listed) {
    std::tie(delivery.product, delivery.time, delivery.metadata) =
        std::tie(listed->product, listed->time, listed->metadata);
    std::tie(delivery.baseline, delivery.may_have_offset_applied) =
        std::tie(listed->baseline, listed->may_have_offset_applied);
  }

  const std::string container = scene_name(is_loose ? folder_of(without_secrets(first.path)) : given.name);
  identify_by_names(delivery, group, container, neighbours);
  const bool name_adds_time =
      delivery.time && !delivery.time->second && first.moment && first.moment->date == delivery.time->date;
  if (name_adds_time) delivery.time = {first.moment, delivery.time.source()};
  delivery.time.fall_back_on(first.moment, Source::name);
  if (const auto found = is_loose ? std::nullopt : find_moment(container))
    delivery.time.fall_back_on(found->moment, Source::name);

  const std::string whole_path = delivery.product ? fs::absolute(without_secrets(first.path)).string() : "";
  if (!delivery.baseline) delivery.baseline = baseline_in_name(whole_path);
  delivery.version = name_of_processing(whole_path.empty() ? first.path : whole_path, first);

  find_quality_file(delivery, first, neighbours, overlays);
  const bool is_one_resolution = container.size() == 4 && is_part_of_scene(container);  // a SAFE's folder R10m
  describe_files(delivery, group, listed ? listed->files : std::vector<BandFile>(), !is_loose && !is_one_resolution);
  if (delivery.files.empty()) delivery.files = {{first.path}};
  return delivery;
}

bool is_folder_of_files(const std::string& path) {
  std::error_code missing;
  return fs::is_directory(path, missing) && !GDALIdentifyDriverEx(path.c_str(), GDAL_OF_RASTER, nullptr, nullptr);
}

std::vector<Delivery> find_deliveries(const Paths& inputs, const Paths& overlays) {
  const GdalSettings settings;
  Neighbours neighbours;
  std::vector<Delivery> deliveries;
  FileGroup loose{.is_in_given_order = true};
  const auto end_loose_files = [&] {
    if (loose.files.empty()) return;
    loose.product = identify_product(loose.files[0].stem);
    deliveries.push_back(describe_group(loose, {loose.files[0].path}, neighbours, overlays));
    loose.files.clear();
  };
  for (const std::string& input : inputs) {
    const NamedFile file(input);
    if (!loose.files.empty() && !are_of_one_scene(loose.files[0], file)) end_loose_files();
    std::optional<Delivery> whole;
    if (is_archive(input) || is_folder_of_files(input)) {
      whole = from_rasters({input, is_archive(input) ? Form::whole : Form::folder}, rasters_in(input), overlays);
    } else if (auto listed = read_metadata(input)) {
      whole = from_metadata(input, std::move(*listed), overlays);
    } else {
      loose.files.push_back(file);
      continue;
    }
    end_loose_files();
    deliveries.push_back(std::move(*whole));
  }
  end_loose_files();
  return deliveries;
}

std::string scene_name(const std::string& input) {
  fs::path path = fs::absolute(without_secrets(input)).lexically_normal();
  const auto prefix = landsat_metadata_prefix(input);
  if (prefix && prefix->size() > 1) return prefix->substr(0, prefix->size() - 1);
  if (!path.has_filename() || prefix || std::ranges::count(sentinel2_metadata_names, path.filename()) > 0)
    path = path.parent_path();
  // The end of a name such as 2024.06.01 is no extension.
  const std::string ending = path.extension().string();
  if (ending.size() <= 1 || !std::isalpha(static_cast<unsigned char>(ending[1]))) return path.filename().string();
  const std::string inner = ending_of(path.stem().string());
  return is_archive(input) && (inner == ".tar" || inner == ".safe") ? path.stem().stem().string()
                                                                    : path.stem().string();
}

}  // namespace geo::io
