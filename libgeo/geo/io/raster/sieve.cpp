#include "geo/io/raster/sieve.hpp"

#include <gdal_alg.h>

#include "geo/core/cancel.hpp"
#include "geo/core/error.hpp"
#include "geo/io/gdal.hpp"

namespace geo::io {

void sieve(const std::string& from, const std::string& to, int min_pixels, int connectivity,
           const std::function<void(double)>& progress) {
  const Dataset source = open_dataset(from, GDAL_OF_RASTER);
  GDALRasterBandH band = GDALGetRasterBand(source.get(), 1);
  const GdalErrors errors;
  // It starts as a copy, because GDAL writes nothing if it finds no patch.
  const char* options[] = {"BIGTIFF=IF_SAFER", nullptr};
  Dataset target(
      GDALCreateCopy(GDALGetDriverByName("GTiff"), to.c_str(), source.get(), FALSE, options, nullptr, nullptr));
  auto report = progress;
  const GDALProgressFunc go_on = [](double share, const char*, void* listener) -> int {
    if (share > 0) (*static_cast<decltype(report)*>(listener))(share);
    return is_cancelled() ? FALSE : TRUE;
  };
  const bool done = target && GDALSieveFilter(band, GDALGetMaskBand(band), GDALGetRasterBand(target.get(), 1),
                                              min_pixels, connectivity, nullptr, go_on, &report) == CE_None;
  target.reset();
  throw_if_cancelled();
  if (!done || errors.failed()) throw OutputError("cannot write the sieved map: {}", errors.failure());
}

}  // namespace geo::io
