#include "geo/io/raster/band_stack.hpp"

#include <filesystem>
#include <map>

#include "geo/core/limits.hpp"
#include "geo/core/parallel.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/products/band_files.hpp"
#include "geo/io/raster/raster_file.hpp"
#include "geo/scene/band_names.hpp"

namespace geo::io {
namespace {

namespace fs = std::filesystem;

/// Some formats, such as Zarr, are folders themselves.
bool is_folder_of_files(const std::string& path) {
  std::error_code missing;
  if (!fs::is_directory(path, missing)) return is_archive(path);
  const GdalSettings settings;
  return GDALIdentifyDriverEx(path.c_str(), GDAL_OF_RASTER, nullptr, nullptr) == nullptr;
}

std::vector<std::string> rasters_but(const std::string& input, const std::vector<std::string>& not_bands) {
  std::vector<std::string> rasters = rasters_in(input);
  std::erase_if(rasters, [&](const std::string& path) { return is_among(path, not_bands); });
  return rasters;
}

/// Of a subdataset such as NETCDF:"a.nc":red, its variable.
std::string stem_of(const std::string& name) {
  const std::string last = name.substr(name.find_last_of(":/") + 1);
  return fs::path(last).stem();
}

/// What a stem says of the part of the spectrum that its file holds; empty if nothing.
std::string spectral_name(const std::string& stem) {
  if (const auto token = find_band_token(stem)) return token->text;
  return find_common_name(stem).value_or(CommonName{}).text;
}

}  // namespace

BandStack::BandStack(const std::vector<std::string>& inputs, const std::vector<std::string>& not_bands)
    : name_(inputs.size() == 1 ? inputs[0] : fmt::format("the scene ({} and {} more)", inputs[0], inputs.size() - 1)) {
  for (const std::string& input : inputs) {
    const BandFiles found = is_folder_of_files(input) ? band_files_among(rasters_but(input, not_bands), input) : BandFiles{{input}};
    for (const std::string& other : found.others) left_out_.push_back(fs::path(other).filename());
    for (const std::string& path : found.bands) {
      const RasterFile& file = *files_.emplace_back(std::make_unique<RasterFile>(path));
      for (int band = 0; band < std::ssize(file.info().bands); ++band) {
        bands_.push_back(file.info().bands[band]);
        origins_.emplace_back(files_.size() - 1, band);
      }
      if (bands_.size() > limits::bands)
        throw InputError("{} has more than the limit of {} bands", name_, with_commas(limits::bands));
    }
  }
  name_bands_by_files();
}

void BandStack::name_bands_by_files() {
  const std::vector<std::string> descriptions = band_names();
  std::vector<std::string> stems;
  std::vector<std::string> spectral;
  for (const auto& [file, band] : origins_) {
    const RasterInfo& info = files_[file]->info();
    spectral.push_back(spectral_name(stems.emplace_back(info.bands.size() == 1 ? stem_of(info.name) : "")));
  }
  for (std::size_t i = 0; i < bands_.size(); ++i) {
    const auto is_unique = [&](const auto& names) {
      return !names[i].empty() && std::ranges::count(names, names[i]) == 1;
    };
    // A description that several files share, such as "Band 1", names nothing.
    if (is_unique(descriptions)) continue;
    if (find_band_token(stems[i]) || is_unique(spectral)) {
      bands_[i].name = spectral[i];
    } else if (files_.size() > 1 && is_unique(stems)) {
      bands_[i].name = stems[i];
    }
  }
}

void BandStack::report(const std::vector<int>& chosen, Warnings& warnings) const {
  if (!left_out_.empty()) {
    warnings.add("{} of {} not taken as bands; to use any, give the files themselves: {:.900}",
                 counted(left_out_.size(), "raster"), name_, join(left_out_));
  }
  std::map<std::vector<std::string>, const RasterInfo*> by_bands;
  for (const int position : chosen) {
    const RasterInfo& file = files_[origins_[position].first]->info();
    const auto bands = file.bands.size() > 1 ? names_of(file.bands) : std::vector{spectral_name(stem_of(file.name))};
    const RasterInfo* first = by_bands.emplace(bands, &file).first->second;
    if (first == &file || bands == std::vector<std::string>{""}) continue;
    return warnings.add(
        "{} and {} seem to hold the same bands, and are stacked as further features; tiles or dates of one sensor are "
        "joined with --period",
        first->name, file.name);
  }
}

BandStack::BandStack(BandStack&&) noexcept = default;
BandStack::~BandStack() = default;

const RasterInfo& BandStack::first_raster() const { return files_[0]->info(); }

std::vector<std::string> BandStack::paths() const {
  std::vector<std::string> all;
  for (const auto& file : files_) all.push_back(file->path());
  return all;
}

std::vector<int> BandStack::choose(const std::vector<std::string>& choice, const MaskSpec& mask) const {
  const std::vector<std::string> names = band_names();
  std::vector<int> chosen;
  for (int position = 0; choice.empty() && position < std::ssize(bands_); ++position) {
    if (!files_[origins_[position].first]->is_alpha(origins_[position].second)) chosen.push_back(position);
  }
  for (const std::string& word : choice) {
    const auto position = choose_band(names, word);
    if (!position) {
      std::vector<std::string> known = names;
      std::erase(known, "");
      throw UsageError("{} has no band {}; it has {}{}", name_, word, counted(bands_.size(), "band"),
                       known.empty() ? "" : ": " + join(known));
    }
    if (std::ranges::find(chosen, *position) != chosen.end()) throw UsageError("--bands lists band {} twice", word);
    chosen.push_back(*position);
  }
  if (const auto position = mask_band(mask)) std::erase(chosen, *position);
  if (chosen.empty()) throw UsageError("{} has no band but its mask", name_);
  return chosen;
}

std::optional<int> BandStack::mask_band(const MaskSpec& mask) const {
  if (!mask.path.empty() || mask.band.empty()) return std::nullopt;
  return choose({mask.band})[0];
}

std::vector<int> BandStack::usable(std::vector<int> positions, bool chosen_by_user, std::optional<double> nodata,
                                   Warnings& warnings) const {
  const auto leave_out = [&](const char* why, auto test) {
    std::vector<std::string> names;
    for (const int position : positions) {
      if (test(origins_[position].first, origins_[position].second))
        names.push_back(band_label(bands_[position].name, position));
    }
    if (names.empty() || names.size() == positions.size()) return;
    const std::string bands = counted(names.size(), "band");
    if (chosen_by_user) throw InputError("--bands takes {} of {} that are {}: {:.300}", bands, name_, why, join(names));
    warnings.add("{} of {} left out as {}: {:.600}", bands, name_, why, join(names));
    std::erase_if(positions, [&](int position) { return test(origins_[position].first, origins_[position].second); });
  };
  if (!chosen_by_user)
    leave_out("bad, by its header's bbl", [&](int file, int band) { return files_[file]->is_bad(band); });
  if (positions.size() == 1) return positions;

  std::vector<std::vector<int>> empty(files_.size());
  for (const int position : positions) empty[origins_[position].first].push_back(origins_[position].second);
  parallel_each(files_.size(), [&](std::size_t file) {
    empty[file] = files_[file]->empty_bands({empty[file], true, nodata, true});
  });
  leave_out("nodata throughout", [&](int file, int band) { return std::ranges::count(empty[file], band) > 0; });
  return positions;
}

}  // namespace geo::io
