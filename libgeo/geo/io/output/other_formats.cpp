#include "geo/io/output/other_formats.hpp"

#include <cpl_string.h>

#include <cmath>
#include <filesystem>
#include <map>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/core/text.hpp"
#include "geo/io/gdal.hpp"

namespace geo::io {
namespace {

struct Format {
  const char* driver;
  const char* options;  ///< under which it loses nothing
};

const std::map<std::string, Format> formats{{".gpkg", {"GPKG", ""}},
                                            {".img", {"HFA", "COMPRESSED=YES"}},
                                            {".jp2", {"JP2OpenJPEG", "REVERSIBLE=YES QUALITY=100"}},
                                            {".png", {"PNG", ""}}};

bool any_driver_takes(const std::string& ending, const char* capability) {
  const GdalSettings settings;
  for (int i = 0; i < GDALGetDriverCount(); ++i) {
    const auto about = [&](const char* key) {
      return text_or_empty(GDALGetMetadataItem(GDALGetDriver(i), key, nullptr));
    };
    if (!about(capability).empty() && std::ranges::count(split(about(GDAL_DMD_EXTENSIONS), " "), ending.substr(1)) > 0)
      return true;
  }
  return false;
}

/// Of all bands, with NaN where GDAL masks a pixel.
std::vector<double> read_row(GDALDatasetH dataset, int row) {
  const int width = GDALGetRasterXSize(dataset);
  std::vector<double> values(static_cast<std::size_t>(width) * GDALGetRasterCount(dataset));
  std::vector<std::uint8_t> mask(width);
  for (int index = 0; index < GDALGetRasterCount(dataset); ++index) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, index + 1);
    double* own = &values[static_cast<std::size_t>(index) * width];
    if (GDALRasterIO(band, GF_Read, 0, row, width, 1, own, width, 1, GDT_Float64, 0, 0) != CE_None ||
        GDALRasterIO(GDALGetMaskBand(band), GF_Read, 0, row, width, 1, mask.data(), width, 1, GDT_Byte, 0, 0) !=
            CE_None)
      return {};
    for (int col = 0; col < width; ++col) own[col] = mask[col] != 0 ? own[col] : NAN;
  }
  return values;
}

bool same_pixels(GDALDatasetH original, GDALDatasetH copy) {
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  for (int row = 0; row < GDALGetRasterYSize(original); ++row) {
    throw_if_cancelled();
    if (!std::ranges::equal(read_row(original, row), read_row(copy, row), same)) return false;
  }
  double transform[6];
  return GDALGetGeoTransform(original, transform) != CE_None || GDALGetGeoTransform(copy, transform) == CE_None;
}

}  // namespace

bool is_other_format(const std::string& path) {
  const std::string ending = ending_of(path);
  if (formats.contains(ending)) return true;
  // These say nothing of a format, although some driver claims them.
  if (ending.empty() || std::ranges::count(split(".tif .tiff .bin .dat .map .raw", " "), ending) > 0) return false;
  const char* written = "a raster is written as .tif, .img, .gpkg, .jp2 or .png";
  if (any_driver_takes(ending, GDAL_DCAP_RASTER))
    throw UsageError("{} names a format that landsift does not write; {}", path, written);
  if (any_driver_takes(ending, GDAL_DCAP_VECTOR))
    throw UsageError("{} names a vector format, but {}; landsift polygons turns a map into features", path, written);
  return false;
}

void convert_raster(const std::string& geotiff, const std::string& path) {
  const Format& format = formats.at(ending_of(path));
  const std::string name = std::filesystem::path(path).filename().string();
  GDALDriverH driver = GDALGetDriverByName(format.driver);
  if (!driver) throw OutputError("cannot write {}: this GDAL has no {} driver", name, format.driver);
  {
    const GdalErrors errors;
    const Dataset source = open_dataset(geotiff, GDAL_OF_RASTER);
    const CPLStringList options(CSLTokenizeString(format.options));
    const GDALProgressFunc go_on = [](double, const char*, void*) -> int { return is_cancelled() ? FALSE : TRUE; };
    Dataset(GDALCreateCopy(driver, path.c_str(), source.get(), FALSE, options.List(), go_on, nullptr)).reset();
    throw_if_cancelled();
    const Dataset copy(errors.failed() ? nullptr : GDALOpen(path.c_str(), GA_ReadOnly));
    if (!copy) throw OutputError("cannot write {}: {}", name, errors.failure());
    if (!same_pixels(source.get(), copy.get()))
      throw OutputError("cannot write {}: {} does not hold these pixels unchanged; use .tif or .img", name,
                        format.driver);
  }
  std::filesystem::remove(geotiff);
  std::filesystem::remove(geotiff + ".aux.xml");
}

}  // namespace geo::io
