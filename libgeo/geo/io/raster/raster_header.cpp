// The part of `RasterFile` that opens a file, and tells what its header says.

#include <cpl_string.h>
#include <gdal.h>

#include <cmath>
#include <regex>
#include <set>

#include "geo/core/error.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/text.hpp"
#include "geo/io/archive.hpp"
#include "geo/io/gdal.hpp"
#include "geo/io/georeference.hpp"
#include "geo/io/legends/band_legend.hpp"
#include "geo/io/products/band_files.hpp"
#include "geo/io/raster/raster_file.hpp"
#include "geo/io/remote.hpp"

namespace geo::io {
namespace {

PixelType pixel_type_of(GDALRasterBandH band, const std::string& path) {
  const GDALDataType type = GDALGetRasterDataType(band);
  if (GDALDataTypeIsComplex(type)) {
    throw InputError("{} has complex pixels ({}); convert them to amplitude first", path, GDALGetDataTypeName(type));
  }
  if (type == GDT_Byte) {
    const bool is_signed = text_or_empty(GDALGetMetadataItem(band, "PIXELTYPE", "IMAGE_STRUCTURE")) == "SIGNEDBYTE";
    return is_signed ? PixelType::int8 : PixelType::uint8;
  }
  for (const PixelType known :
       {PixelType::uint16, PixelType::int16, PixelType::int32, PixelType::uint32, PixelType::int8}) {
    if (to_gdal(known) == type) return known;
  }
  return GDALGetDataTypeSizeBytes(type) <= 4 ? PixelType::float32 : PixelType::float64;
}

/// In micrometres; 0 if the header does not say. ENVI gives the unit for the whole file, or in each band's name.
double wavelength_of(GDALRasterBandH band) {
  const auto item = [&](const char* name, const char* domain) {
    return text_or_empty(GDALGetMetadataItem(band, name, domain));
  };
  if (const auto micrometres = parse_number(item("CENTRAL_WAVELENGTH_UM", "IMAGERY"))) return *micrometres;
  std::vector<std::string> words = split(item("wavelength", nullptr), " ");
  if (words.empty()) {
    static const std::regex in_name(R"((\d{1,5}(?:\.\d{1,9})?) ?(nm|nanomet|um|µm|micromet))", std::regex::icase);
    std::cmatch found;
    if (!std::regex_search(GDALGetDescription(band), found, in_name)) return 0;
    words = {found.str(1), found.str(2)};
  }
  const std::string unit = casefold(words.size() > 1 ? words[1] : item("wavelength_units", nullptr));
  if (unit == "wavenumber" || unit == "index" || unit.ends_with("hz")) return 0;
  const double value = parse_number(words[0]).value_or(0);
  constexpr double shortest_in_nanometres = 100;
  return value >= shortest_in_nanometres ? value / 1000 : value;
}

Band describe_band(GDALRasterBandH handle, const std::string& path) {
  Band band{.name = trim(GDALGetDescription(handle)),
            .type = pixel_type_of(handle, path),
            .scale = GDALGetRasterScale(handle, nullptr),
            .offset = GDALGetRasterOffset(handle, nullptr)};
  band.wavelength = wavelength_of(handle);
  if (!std::isnormal(band.scale) || !std::isfinite(band.offset)) {
    throw InputError("{} declares a scale of {} and an offset of {}; mend them with gdal_edit", path, band.scale,
                     band.offset);
  }
  int declared = 0;
  const double nodata = GDALGetRasterNoDataValue(handle, &declared);
  if (declared) band.nodata = band.type == PixelType::int8 && nodata > 127 ? nodata - 256 : nodata;
  // Some versions of GDAL drop the fraction of an integer band's nodata value, and others the value.
  if (declared && is_integer(band.type) && nodata != std::trunc(nodata) && GDALGetMaskFlags(handle) == GMF_NODATA)
    band.nodata = std::trunc(nodata);
  return band;
}

BlockBytes measure_block(GDALDatasetH dataset, const RasterInfo& info) {
  const auto structure = [&](const char* key) {
    return text_or_empty(GDALGetMetadataItem(dataset, key, "IMAGE_STRUCTURE"));
  };
  const std::string stored =
      text_or_empty(GDALGetMetadataItem(GDALGetRasterBand(dataset, 1), "BLOCK_SIZE_0_0", "TIFF"));
  const bool interleaved = structure("INTERLEAVE") != "BAND" && info.bands.size() > 1;
  const std::size_t pixel = interleaved ? pixel_bytes(info.bands) - 1 : size_of(info.bands[0].type);
  constexpr std::size_t wide_pixel = 128;
  return {std::strtoull(stored.c_str(), nullptr, 10), pixel * info.block.width * info.block.height,
          !structure("COMPRESSION").empty(), interleaved, structure("INTERLEAVE") == "PIXEL" && pixel >= wide_pixel};
}

[[noreturn]] void refuse_container(GDALDatasetH dataset, const std::string& path) {
  std::vector<std::string> names;
  for (CSLConstList item = GDALGetMetadata(dataset, "SUBDATASETS"); item && *item && names.size() < 12; ++item) {
    if (const char* name = std::strstr(*item, "_NAME=")) names.emplace_back(name + std::strlen("_NAME="));
  }
  if (names.empty()) throw InputError("{} has no bands", path);
  throw InputError("{} is a container with subdatasets only; give one or more of them: {}", path, join(names));
}

std::map<std::string, std::string> cpl_items(CSLConstList list) {
  std::map<std::string, std::string> items;
  for (; list && *list; ++list) {
    if (const char* sign = std::strchr(*list, '=')) items.emplace(std::string(*list, sign), sign + 1);
  }
  return items;
}

/// An archive stands for its only raster.
std::string unpacked(const std::string& path) {
  if (!is_archive(path)) return path;
  const std::vector<std::string> rasters = rasters_in(path);
  if (rasters.size() == 1) return rasters[0];
  throw InputError("{} is an archive of {}{}", path, counted(rasters.size(), "raster"),
                   rasters.empty() ? "" : "; name one, as " + rasters[0]);
}

}  // namespace

RasterFile::RasterFile(const std::string& path) : RasterFile(unpacked(path), RasterInfo{}) {
  GDALDatasetH dataset = handle(0);
  const int count = GDALGetRasterCount(dataset);
  if (count == 0) refuse_container(dataset, path);
  if (count > limits::acquisitions) {
    throw InputError("{} has {} bands; the limit is {}, or {} that are dates of a series", path, count,
                     with_commas(limits::bands), with_commas(limits::acquisitions));
  }
  info_ = {.name = without_secrets(path), .grid = read_grid(dataset)};
  if (std::max(info_.grid.width, info_.grid.height) > limits::raster_side) {
    throw InputError("{} is {} × {} pixels; the limit is {} a side", path, info_.grid.width, info_.grid.height,
                     with_commas(limits::raster_side));
  }
  GDALGetBlockSize(GDALGetRasterBand(dataset, 1), &info_.block.width, &info_.block.height);
  for (int number = 1; number <= count; ++number) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, number);
    info_.bands.push_back(describe_band(band, path));
    traits_.alpha.push_back(count > 1 && GDALGetRasterColorInterpretation(band) == GCI_AlphaBand);
    traits_.mask_flags.push_back(GDALGetMaskFlags(band));
    // NODATA_VALUES names a whole pixel, and GDAL's mask then replaces the bands' own values.
    if (traits_.mask_flags.back() == (GMF_PER_DATASET | GMF_NODATA)) info_.bands.back().nodata.reset();
  }
  traits_.block_bytes = measure_block(dataset, info_);
  const std::string driver = text_or_empty(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)));
  traits_.is_geotiff = driver == "GTiff";
  traits_.is_deflate = text_or_empty(GDALGetMetadataItem(dataset, "COMPRESSION", "IMAGE_STRUCTURE")) == "DEFLATE";
  traits_.is_jpeg_2000 = driver.starts_with("JP2");
  traits_.is_lossless =
      text_or_empty(GDALGetMetadataItem(dataset, "COMPRESSION_REVERSIBILITY", "IMAGE_STRUCTURE")) == "LOSSLESS";
  traits_.uses_libtiff = traits_.is_geotiff && traits_.block_bytes.many_bands && !is_remote(path_) &&
                         std::ranges::count(traits_.alpha, true) == 0;
  const auto good = split(text_or_empty(GDALGetMetadataItem(dataset, "bbl", "ENVI")), "{}, ");
  for (int band = 0; band < count; ++band)
    traits_.bad.push_back(std::ssize(good) == count && parse_number(good[band]) == 0);
  for (int band = 0; band < count; ++band) {
    if (traits_.bad[band]) info_.bands[band].wavelength = 0;  // so that no common name goes to it
  }
  for (const auto& [name, value] : cpl_items(GDALGetMetadata(dataset, nullptr))) {
    if (name.starts_with("LANDSIFT_")) traits_.own_metadata[name] = value;
  }
  if (traits_.is_geotiff && !is_remote(path_) && !is_in_archive(path_)) {
    traits_.end_of_last_block = block_end(GDALGetRasterBand(dataset, count), (info_.grid.width - 1) / info_.block.width,
                                          (info_.grid.height - 1) / info_.block.height);
  }
}

std::vector<int> RasterFile::bands_without_alpha() const {
  std::vector<int> bands;
  for (int band = 0; band < std::ssize(traits_.alpha); ++band) {
    if (!traits_.alpha[band]) bands.push_back(band);
  }
  return bands;
}

void RasterFile::take_alpha_as_data() {
  for (int band = 0; band < std::ssize(traits_.alpha); ++band) {
    if (!traits_.alpha[band]) continue;
    std::set<double> levels;
    for (const double value : sample_values(band)) {
      if (levels.insert(value).second && levels.size() > 2) break;
    }
    if (levels.size() <= 2) continue;
    traits_.alpha[band] = false;
    std::ranges::replace(traits_.mask_flags, GMF_PER_DATASET | GMF_ALPHA, GMF_ALL_VALID);
  }
}

std::string RasterFile::unit_of(int band) const {
  if (is_slice()) return "";
  return trim(text_or_empty(GDALGetRasterUnitType(GDALGetRasterBand(handle(0), band + 1))));
}

bool RasterFile::has_plain_blocks() const {
  if (cube_ || is_slice() || traits_.block_bytes.is_row_of_strip()) return false;
  // GDAL would take the bands of other blocks apart, only for them to be put together again.
  if (is_interleaved() && !traits_.is_deflate) return false;
  return traits_.is_geotiff || traits_.is_jpeg_2000;
}

bool RasterFile::has_mask() const {
  return std::ranges::count(traits_.alpha, true) > 0 || std::ranges::any_of(traits_.mask_flags, [](int flags) {
           return flags != GMF_ALL_VALID && flags != GMF_NODATA;
         });
}

bool RasterFile::is_colour(const std::vector<int>& bands) const {
  const auto is = [&](int place, GDALColorInterp colour) {
    return GDALGetRasterColorInterpretation(GDALGetRasterBand(handle(0), bands[place] + 1)) == colour;
  };
  return bands.size() >= 3 && is(0, GCI_RedBand) && is(1, GCI_GreenBand) && is(2, GCI_BlueBand);
}

std::string RasterFile::metadata(const std::string& name) const {
  const auto found = traits_.own_metadata.find(name);
  return found == traits_.own_metadata.end() ? "" : found->second;
}

Legend RasterFile::legend() const { return read_band_legend(GDALGetRasterBand(handle(0), 1), path_); }

void RasterFile::check_size() const {
  const GdalSettings settings;
  VSIStatBufL about;
  const std::uintmax_t end = traits_.end_of_last_block;
  if (end == 0 || VSIStatL(path_.c_str(), &about) != 0) return;
  if (std::cmp_greater(end, about.st_size))
    throw UnreadableError("{} is truncated: it has {} bytes, and its header describes {}", path_, about.st_size, end);
}

}  // namespace geo::io
